package io.mqlab.kafka.admin;

import io.mqlab.api.broker.Gauge;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.clients.admin.ReplicaInfo;

/** A broker's log folders as gauges. The fullest disk is the one that stops it. */
public final class DiskGauges {
  private DiskGauges() {}

  public static void put(
      String broker, Collection<LogDirDescription> folders, Map<String, Double> readings) {
    long bytes = 0;
    for (LogDirDescription folder : folders) {
      bytes += folder.replicaInfos().values().stream().mapToLong(ReplicaInfo::size).sum();
      long total = folder.totalBytes().orElse(0);
      if (total > 0 && folder.usableBytes().isPresent()) {
        double free = (double) folder.usableBytes().getAsLong();
        readings.merge(Gauge.DISK_FREE.of(broker), free, Math::min);
        readings.merge(Gauge.DISK_SHARE.of(broker), 1 - free / (double) total, Math::max);
      }
    }
    readings.put(Gauge.DISK.of(broker), (double) bytes);
  }
}
