package io.mqlab.lab;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Io;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.FileUtils;

/**
 * A private folder for one run's nodes. Its owner holds a lock, which the system releases however
 * the owner dies, so a later run can tell what was abandoned and remove it.
 */
public final class ScratchFolder implements AutoCloseable {
  private static final String PREFIX = "mqlab-data-";
  private static final String LOCK = "mqlab.lock";
  // Closing any channel to a file drops this process's lock on it, so its own are never tried.
  private static final Set<Path> OWN_NAMES = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;

  private ScratchFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  public static ScratchFolder createIn(Path parent) {
    try {
      removeAbandoned(Files.createDirectories(parent));
      Path path = Files.createTempDirectory(parent, PREFIX);
      OWN_NAMES.add(path.getFileName());
      // The lock gets its name only once it is held, or another run could take it for abandoned.
      Path unnamed = path.resolve(LOCK + ".new");
      FileChannel lock =
          FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
      lock.lock();
      Files.move(unnamed, path.resolve(LOCK));
      return new ScratchFolder(path, lock);
    } catch (IOException e) {
      throw new CannotRunException(
          "cannot keep the nodes' data in %s (%s). Choose --data-dir."
              .formatted(parent, Causes.ofFile(e)),
          e);
    }
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() {
    try (lock) {
      FileUtils.deleteDirectory(path.toFile());
    } catch (IOException e) {
      throw Io.failure("remove " + path, e);
    }
  }

  private static void removeAbandoned(Path parent) throws IOException {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path folder : folders) {
        if (OWN_NAMES.contains(folder.getFileName())) {
          continue;
        }
        try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
          if (lock.tryLock() != null) {
            FileUtils.deleteDirectory(folder.toFile());
          }
        } catch (IOException | OverlappingFileLockException notOursToRemove) {
          // No lock file, another user's folder, or a run that is still going.
        }
      }
    }
  }
}
