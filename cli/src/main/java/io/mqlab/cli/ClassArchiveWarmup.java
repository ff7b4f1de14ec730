package io.mqlab.cli;

import io.mqlab.cli.command.Interruption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Starts commands against a socket of its own, as far as their first request. The launcher runs it
 * after a build and has the JVM archive the classes that it loaded, so that later starts are
 * quicker.
 */
public final class ClassArchiveWarmup {
  private static final int LONGEST_WAIT_MS = 30_000;
  private static final String JARS_OF_A_RUN =
      "{mqlab,kafka,jackson,compiler,Hdr,Roaring,amqp,lz4,commons-io}*.jar";

  private ClassArchiveWarmup() {}

  public static void main(String[] arguments) {
    try (ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      server.setSoTimeout(LONGEST_WAIT_MS);
      String address = server.getInetAddress().getHostAddress() + ":" + server.getLocalPort();
      String where = " --topic t --num-records 1 --bootstrap-server " + address;
      Main.commandLine().execute("--help");
      loadWhatNeedsABroker();
      Path folder = Files.createTempDirectory("mqlab-warmup");
      // Each connection stays open, or its client would make the next one.
      try (Socket producer =
              firstRequest(
                  server, "kafka-producer-perf-test --record-size 1 --throughput -1" + where);
          Socket consumer = firstRequest(server, "kafka-consumer-perf-test" + where);
          Socket bench =
              firstRequest(server, "bench --client wire kafka://" + address, "--out=" + folder)) {
        PathUtils.deleteDirectory(folder);
        Interruption.exit(0);
      }
    } catch (IOException e) {
      // The archive will hold fewer classes.
      Interruption.exit(0);
    }
  }

  /** No command here gets as far as a load or a report, so their classes are loaded by name. */
  private static void loadWhatNeedsABroker() throws IOException {
    Path libraries = Path.of(System.getProperty("java.class.path")).resolveSibling("lib");
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(libraries, JARS_OF_A_RUN)) {
      for (Path jar : jars) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
          zip.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.endsWith(".class"))
              .forEach(name -> load(name.substring(0, name.lastIndexOf('.')).replace('/', '.')));
        }
      }
    }
  }

  private static void load(String name) {
    try {
      Class.forName(name, /* initialize= */ false, ClassArchiveWarmup.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError needsAnOptionalLibrary) {
      // Then no run loads it either.
    }
  }

  private static Socket firstRequest(ServerSocket server, String words, String... more)
      throws IOException {
    new Thread(() -> Main.commandLine().execute(ArrayUtils.addAll(words.split(" ", -1), more)))
        .start();
    Socket client = server.accept();
    client.setSoTimeout(LONGEST_WAIT_MS);
    client.getInputStream().read();
    return client;
  }
}
