package io.mqlab.lab.host;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.lab.Commands;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** A host on this machine. */
public abstract sealed class LocalHost implements Host
    permits NamespaceHost, LoopbackHost, WholeMachineHost {
  private final String name;
  private final Path directory;
  private volatile Optional<Volume> volume = Optional.empty();
  private volatile Volume.Kind kind = Volume.Kind.NONE;

  LocalHost(String name, Path scratch) {
    this.name = name;
    try {
      this.directory = Files.createDirectory(scratch.resolve(name));
    } catch (IOException e) {
      throw new CannotRunException("cannot make a folder for " + name + ": " + e, e);
    }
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
      throw new CannotRunException("cannot write " + fileName + " for " + name + ": " + e, e);
    }
  }

  @Override
  public final String read(String fileName) {
    try {
      return Files.readString(directory.resolve(fileName));
    } catch (IOException e) {
      throw new CannotRunException("cannot read " + fileName + " of " + name + ": " + e, e);
    }
  }

  @Override
  public final long bytesIn(String folderName) {
    AtomicLong bytes = new AtomicLong();
    try {
      Files.walkFileTree(
          directory.resolve(folderName),
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              bytes.addAndGet(attributes.size());
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException deletedMeanwhile) {
              return FileVisitResult.CONTINUE;
            }
          });
      return bytes.get();
    } catch (IOException unreadable) {
      return 0;
    }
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

  final String fileSystem() {
    try {
      return kind.description().orElse(Files.getFileStore(directory).type());
    } catch (IOException e) {
      throw new CannotRunException("cannot look at the disk of " + directory + ": " + e, e);
    }
  }
}
