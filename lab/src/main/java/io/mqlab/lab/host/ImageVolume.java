package io.mqlab.lab.host;

import io.mqlab.api.Io;
import io.mqlab.lab.Commands;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;

/**
 * ext4 in a sparse file. The file holds what has reached the "disk", and the page cache above it
 * holds the rest, so a copy of the file is what a power cut would leave. mount frees the loop
 * device with the file system.
 */
final class ImageVolume extends Volume {
  private static final long LARGEST_BYTES = 16L << 30;
  private static final int MOST_COPIES = 20;

  private final Path image;

  ImageVolume(Path directory, int nodes) {
    super(directory);
    this.image = directory.resolveSibling(directory.getFileName() + ".img");
    try (RandomAccessFile file = new RandomAccessFile(image.toFile(), "rw")) {
      // The room of one more is kept for the copy.
      long share = directory.toFile().getUsableSpace() / (nodes + 1);
      file.setLength(Math.min(LARGEST_BYTES, share) >> 20 << 20);
    } catch (IOException e) {
      throw Io.failure("make the disk image " + image, e);
    }
    Commands.require(
        List.of(
            Commands.locate("mkfs.ext4"),
            "-qF",
            "-m0",
            "-Elazy_itable_init=1,lazy_journal_init=1,nodiscard,root_owner",
            image.toString()));
    mount();
  }

  @Override
  public synchronized void loseUnsyncedWrites() {
    Path copy = image.resolveSibling(image.getFileName() + ".copy");
    try {
      copyAtOneMoment(copy);
      // This writes the lost data after all, but to the file that is being replaced.
      unmount();
      Files.move(copy, image, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Io.failure("copy the disk image " + image, e);
    }
    mount();
    dropBallast();
  }

  /** A copy that the kernel wrote into meanwhile could show a state that no disk was ever in. */
  private void copyAtOneMoment(Path copy) throws IOException {
    for (int attempt = 0; attempt < MOST_COPIES; attempt++) {
      FileTime before = Files.getLastModifiedTime(image);
      Commands.require(
          List.of(Commands.locate("cp"), "--sparse=always", image.toString(), copy.toString()),
          Duration.ofMinutes(5));
      if (before.equals(Files.getLastModifiedTime(image))) {
        return;
      }
    }
    throw new IOException("it kept changing");
  }

  private void mount() {
    // Barriers would only sync the file to the machine's own disk, which never loses power.
    mount("ext4", "loop,noinit_itable,nobarrier", image.toString());
  }
}
