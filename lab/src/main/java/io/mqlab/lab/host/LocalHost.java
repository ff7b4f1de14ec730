package io.mqlab.lab.host;

import io.mqlab.api.Io;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.lab.Commands;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A host on this machine. */
public abstract sealed class LocalHost implements Host
    permits NamespaceHost, LoopbackHost, WholeMachineHost {
  private final String name;
  private final Path directory;
  private volatile Optional<Volume> volume = Optional.empty();
  private volatile Volume.Kind kind = Volume.Kind.NONE;

  LocalHost(String name, Path scratch) {
    this.name = name;
    this.directory =
        Io.attempt("make a folder for " + name, () -> Files.createDirectory(scratch.resolve(name)));
  }

  /** The command that runs a program on this host, as the same process. */
  public abstract List<String> enter(List<String> command);

  /**
   * A builder for a program here that Ctrl-C does not reach, though its stop signal, if any, does.
   */
  public ProcessBuilder builder(List<String> command, Optional<NodePlan.StopSignal> stop) {
    return Commands.builder(
        enter(stop.map(signal -> Commands.inOwnSession(command, signal)).orElse(command)));
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public int port(int usual) {
    return usual;
  }

  @Override
  public final Path directory() {
    return directory;
  }

  @Override
  public final Installation copyOf(Installation installation) {
    return installation;
  }

  @Override
  public final Path javaProgram(String program) {
    return Path.of(System.getProperty("java.home"), "bin", program);
  }

  @Override
  public final Set<String> variables() {
    return System.getenv().keySet();
  }

  @Override
  public final Path write(String fileName, byte[] bytes) {
    Path file = directory.resolve(fileName);
    try {
      Files.createDirectories(file.getParent());
      return Files.setPosixFilePermissions(
          Files.write(file, bytes), PosixFilePermissions.fromString("rw-------"));
    } catch (IOException e) {
      throw Io.failure("write " + fileName + " for " + name, e);
    }
  }

  @Override
  public final String read(String fileName) {
    return Io.attempt(
        "read " + fileName + " of " + name, () -> Files.readString(directory.resolve(fileName)));
  }

  @Override
  public final long bytesIn(String folderName) {
    return bytesUnder(directory.resolve(folderName).toFile());
  }

  /** What is deleted meanwhile counts for nothing. */
  private static long bytesUnder(File file) {
    File[] members = Files.isSymbolicLink(file.toPath()) ? new File[0] : file.listFiles();
    return members == null
        ? file.length()
        : Stream.of(members).mapToLong(LocalHost::bytesUnder).sum();
  }

  @Override
  public final double diskShare() {
    File folder = directory.toFile();
    double used = (double) (folder.getTotalSpace() - folder.getFreeSpace());
    return used / Math.max(1, used + (double) folder.getUsableSpace());
  }

  /** The node's own file system, where a fault needs one. */
  public final Optional<Volume> volume() {
    return volume;
  }

  /** Gives it a volume, as one of so many nodes that share the machine. */
  public final void mount(Volume.Kind wanted, int nodes) {
    kind = wanted;
    volume =
        switch (wanted) {
          case NONE -> Optional.empty();
          case MEMORY -> Optional.of(new MemoryVolume(directory, nodes));
          case IMAGE -> Optional.of(new ImageVolume(directory, nodes));
        };
  }

  public final String fileSystem() {
    return Io.attempt(
        "look at the disk of " + directory,
        () -> kind.description().orElse(Files.getFileStore(directory).type()));
  }
}
