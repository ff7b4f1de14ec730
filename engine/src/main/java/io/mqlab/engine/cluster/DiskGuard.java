package io.mqlab.engine.cluster;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Io;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Notices that a disk is nearly full, while there is still room to finish. */
public final class DiskGuard {
  private static final long USUAL_RESERVE = 1L << 30;
  // Larger, since a broker's free space is read only every few seconds.
  private static final double BROKER_RESERVE = 10L << 30;
  private static final long SMALLEST_RESERVE = 32L << 20;

  private record Disk(Path path, FileStore store, long reserveBytes) {}

  private final List<Disk> disks = new ArrayList<>();
  private final Map<String, Double> brokerReserves = new HashMap<>();
  private Optional<String> alarm = Optional.empty();

  public DiskGuard(List<Path> folders) {
    for (Path folder : folders) {
      try {
        FileStore store = Files.getFileStore(folder);
        long reserve = Math.min(USUAL_RESERVE, store.getUsableSpace() / 2);
        if (reserve < SMALLEST_RESERVE) {
          throw new CannotRunException(
              "the disk of %s has only %s free."
                  .formatted(folder, Words.bytes(store.getUsableSpace())));
        }
        disks.add(new Disk(folder, store, reserve));
      } catch (IOException e) {
        throw Io.failure("see the free space at " + folder, e);
      }
    }
  }

  /** For a run's folder, and for the data of nodes on this machine. */
  public static DiskGuard of(RunFolder run, Optional<Path> data) {
    // A node's own folder may be a volume, which a fault is free to fill.
    return new DiskGuard(
        Stream.concat(data.map(Path::getParent).stream(), Stream.of(run.path())).toList());
  }

  /** Why the load must stop, if it must. The readings are those of the user's brokers. */
  public Optional<String> check(Map<String, Double> readings) {
    alarm = alarm.or(this::nearlyFull).or(() -> brokerNearlyFull(readings));
    return alarm;
  }

  /** What a check has found, if any has. */
  public Optional<String> alarm() {
    return alarm;
  }

  private Optional<String> nearlyFull() {
    for (Disk disk : disks) {
      try {
        long free = disk.store().getUsableSpace();
        if (free < disk.reserveBytes()) {
          return Optional.of(describe(disk.path(), (double) free));
        }
      } catch (IOException e) {
        return Optional.of("the free space at " + disk.path() + " could not be read");
      }
    }
    return Optional.empty();
  }

  /** As {@link #nearlyFull}, for the disks of the user's brokers, which have other work to do. */
  private Optional<String> brokerNearlyFull(Map<String, Double> readings) {
    for (Map.Entry<String, Double> disk : Gauge.DISK_FREE.in(readings).entrySet()) {
      double free = disk.getValue();
      brokerReserves.putIfAbsent(disk.getKey(), Math.min(BROKER_RESERVE, free / 2));
      if (free < brokerReserves.getOrDefault(disk.getKey(), 0.0)) {
        return Optional.of(describe(disk.getKey(), free));
      }
    }
    return Optional.empty();
  }

  private static String describe(Object owner, double freeBytes) {
    return "the disk of " + owner + " was nearly full (" + Words.bytes(freeBytes) + " free)";
  }
}
