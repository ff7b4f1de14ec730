package io.mqlab.lab.host;

import io.mqlab.api.Io;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.lab.Commands;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;

/**
 * A file system of its own under a node's folder. It is mounted in the run's own namespace, so the
 * machine never sees it, and it goes with the run's last process.
 */
public abstract sealed class Volume permits ImageVolume, MemoryVolume {
  private static final String BALLAST = "mqlab-ballast";

  final Path directory;
  private boolean full;

  /** What holds a node's data. */
  public enum Kind {
    /** The machine's own file system. */
    NONE,
    MEMORY,
    IMAGE;

    public static Kind neededBy(FaultPlan faults) {
      return faults.cutsPower() ? IMAGE : faults.needs(FaultKind.Need.VOLUME) ? MEMORY : NONE;
    }

    public Optional<String> description() {
      return this == NONE
          ? Optional.empty()
          : Optional.of(this == IMAGE ? "ext4 in a disk image" : "tmpfs");
    }
  }

  Volume(Path directory) {
    this.directory = directory;
  }

  /** Brings it to the state in which a power cut at this moment would leave it. */
  public abstract void loseUnsyncedWrites();

  /** Makes all that has been written durable. */
  public final void sync() {
    Commands.require(List.of(Commands.locate("sync"), "--file-system", directory.toString()));
  }

  /** Takes all the free space, and says whether a write then fails. */
  public synchronized boolean fill() {
    full = true;
    Path ballast = directory.resolve(BALLAST);
    try {
      // The free space moves under a running server, so the last of it is found by trying.
      long most = Files.getFileStore(directory).getUsableSpace() - (2 << 20);
      if (most > 0) {
        Commands.run(
            List.of(Commands.locate("fallocate"), "-l", String.valueOf(most), ballast.toString()));
      }
      try (OutputStream out =
          Files.newOutputStream(ballast, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
        for (int block = 0; block < 16_384; block++) {
          out.write(new byte[4096]);
        }
      }
      return false;
    } catch (IOException refused) {
      return directory.toFile().getUsableSpace() < 1 << 20;
    }
  }

  public synchronized void free() {
    full = false;
    dropBallast();
  }

  /** A deletion that was not synced is undone by a power cut. */
  final synchronized void dropBallast() {
    if (!full) {
      Io.attempt(
          "free the disk at " + directory, () -> Files.deleteIfExists(directory.resolve(BALLAST)));
    }
  }

  /** Lazily, since a companion of the server may still have its working folder there. */
  public final void unmount() {
    Commands.require(
        Commands.asRoot(List.of(Commands.locate("umount"), "--lazy", directory.toString())));
  }

  final void mount(String type, String options, String source) {
    Commands.require(
        Commands.asRoot(
            List.of(
                Commands.locate("mount"),
                "--options-mode=ignore",
                "-t",
                type,
                "-o",
                options,
                source,
                directory.toString())));
  }
}
