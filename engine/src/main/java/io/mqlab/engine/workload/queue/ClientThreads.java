package io.mqlab.engine.workload.queue;

import com.sun.management.UnixOperatingSystemMXBean;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Words;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;

/** What many clients take of this process: threads and files. */
final class ClientThreads {
  static final int CORES = Runtime.getRuntime().availableProcessors();

  /** One that is reconnecting holds up the others on its thread. */
  static final int FOR_CLIENTS_THAT_BLOCK = 4 * CORES;

  private static final int SPARE_FILES = 64;

  private ClientThreads() {}

  /** Among at most so many threads. */
  static <T> List<List<T>> dealOut(List<T> clients, int threads) {
    return IntStream.range(0, Math.min(threads, clients.size()))
        .mapToObj(
            first ->
                IntStream.iterate(first, at -> at < clients.size(), at -> at + threads)
                    .mapToObj(clients::get)
                    .toList())
        .toList();
  }

  /** Java has raised the soft limit to the hard one. */
  static void requireFiles(long wanted) {
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
      long needed = wanted + system.getOpenFileDescriptorCount() + SPARE_FILES;
      if (needed > system.getMaxFileDescriptorCount()) {
        throw new CannotRunException(
            "so many clients need about %s open files, and the limit is %s. Raise it (ulimit -Hn), or spread the clients with --workers."
                .formatted(Words.count(needed), Words.count(system.getMaxFileDescriptorCount())));
      }
    }
  }
}
