package io.mqlab.lab.cluster;

import io.mqlab.api.Io;
import io.mqlab.api.Words;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The data of a server that is not running, to be damaged. No link is followed out of it. */
record DataFolder(Path path, String messageFiles) {
  private static final int BLOCK_BYTES = 1 << 20;
  private static final int FLIPPED_BITS = 8;
  // Less than this is a header, and no message.
  private static final int FEWEST_BYTES = 64;

  /** Says what was done, to follow the node's name; empty if there was nothing to damage. */
  Optional<String> suffer(Damage damage, Random random) {
    try {
      if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        return Optional.empty();
      }
      if (damage == Damage.WIPE) {
        PathUtils.deleteDirectory(path);
        return Optional.of("lost all its data");
      }
      List<Path> files = new ArrayList<>(files());
      Collections.shuffle(files, random);
      for (Path file : files) {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
          long written = written(open);
          if (written >= FEWEST_BYTES) {
            String harm =
                damage == Damage.TRUNCATE
                    ? truncate(open, written, random)
                    : corrupt(open, written, random);
            open.getFD().sync();
            return Optional.of(harm + " of " + path.relativize(file));
          }
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw Io.failure("damage the data in " + path, e);
    }
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(path)) {
      return all.filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
          .filter(file -> path.relativize(file).toString().matches(messageFiles))
          .sorted()
          .toList();
    }
  }

  /** A file may be made at its full size, and harm to the zeros at its end would test nothing. */
  private static long written(RandomAccessFile file) throws IOException {
    byte[] block = new byte[BLOCK_BYTES];
    long end = 0;
    for (long at = 0; ; at = file.getFilePointer()) {
      int last = file.read(block);
      while (last > 0 && block[last - 1] == 0) {
        last--;
      }
      if (last <= 0) {
        return end;
      }
      end = at + last;
    }
  }

  private static String truncate(RandomAccessFile file, long written, Random random)
      throws IOException {
    long kept = random.nextLong(written);
    file.setLength(kept);
    return "lost the last " + Words.bytes(written - kept);
  }

  private static String corrupt(RandomAccessFile file, long written, Random random)
      throws IOException {
    for (long at : random.longs(0, written).distinct().limit(FLIPPED_BITS).toArray()) {
      file.seek(at);
      int flipped = file.read() ^ (1 << random.nextInt(Byte.SIZE));
      file.seek(at);
      file.write(flipped);
    }
    return "had " + FLIPPED_BITS + " bits flipped in the " + Words.bytes(written);
  }
}
