package io.mqlab.api.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What servers that run on the JVM have in common. */
public final class JavaServer {
  /** JVM flags for where speed is not the question. */
  public static final List<String> QUICK_TO_START =
      List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xms128m", "-Xmx384m");

  private JavaServer() {}

  /**
   * The command that runs a main class on the host.
   *
   * @param moreClassPath what follows the installation's jars
   */
  public static List<String> command(
      Host host,
      Installation installation,
      List<String> flags,
      List<Path> moreClassPath,
      String... mainAndArguments) {
    Installation there = host.copyOf(installation);
    List<String> command = new ArrayList<>(List.of(host.javaProgram("java").toString()));
    command.addAll(flags);
    command.addAll(there.flags());
    Collections.addAll(
        command,
        "-XX:-UsePerfData",
        "-XX:+ExitOnOutOfMemoryError",
        "-Djava.io.tmpdir=" + host.directory(),
        "-cp",
        Stream.concat(there.files().stream(), moreClassPath.stream())
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator)));
    Collections.addAll(command, mainAndArguments);
    return command;
  }

  /** The text of a properties file, with all but ASCII escaped so that any encoding reads it. */
  public static String propertiesText(Map<String, String> settings) {
    Properties properties = new Properties();
    properties.putAll(settings);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      properties.store(bytes, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(UTF_8);
  }

  /** The server's own classes, apart from mqlab's. */
  public static URLClassLoader loader(Installation installation) throws IOException {
    List<URL> jars = new ArrayList<>();
    for (Path jar : installation.files()) {
      jars.add(jar.toUri().toURL());
    }
    return new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
