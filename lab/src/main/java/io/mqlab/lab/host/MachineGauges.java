package io.mqlab.lab.host;

import io.mqlab.api.Clock;
import io.mqlab.api.Counters;
import io.mqlab.api.broker.Gauge;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The gauges of the machine on which this runs, and of processes on it. Not thread-safe. */
public final class MachineGauges {
  private final String subject;
  private final Optional<Path> dataFolder;
  private final Counters counters = new Counters(Clock.SYSTEM);

  /** The subject names the machine, and the folder its disk. */
  public MachineGauges(String subject, Optional<Path> dataFolder) {
    this.subject = subject;
    this.dataFolder = dataFolder;
  }

  /** These can keep a thread waiting, so they are read apart. */
  public static Map<String, Double> connections(Map<String, ProcessHandle> processes) {
    Map<String, Double> readings = new HashMap<>();
    processes.forEach(
        (name, process) ->
            ResourceUsage.connections(process)
                .ifPresent(it -> readings.put(Gauge.CONNECTIONS.of(name), it)));
    return readings;
  }

  /** Rates are over the time since the last call. */
  public Map<String, Double> read(Map<String, ProcessHandle> processes) {
    Map<String, Double> readings = new HashMap<>();
    processes.forEach(
        (name, process) -> {
          ResourceUsage.cpuSeconds(process)
              .ifPresent(it -> counters.putRate(readings, Gauge.CPU.of(name), it));
          ResourceUsage.residentBytes(process)
              .ifPresent(it -> readings.put(Gauge.MEMORY.of(name), it));
        });
    ResourceUsage.machineTicks()
        .ifPresent(
            ticks -> {
              double busy = counters.perSecond("busy", ticks.busy()).orElse(0);
              double all = counters.perSecond("all", ticks.all()).orElse(0);
              if (all > 0) {
                readings.put(Gauge.MACHINE_CPU.of(subject), Math.min(1, busy / all));
              }
            });
    double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
    if (load >= 0) {
      readings.put(
          Gauge.LOAD_PER_CORE.of(subject), load / Runtime.getRuntime().availableProcessors());
    }
    String disk = Gauge.DISK_BUSY.of(subject);
    dataFolder
        .flatMap(ResourceUsage::diskBusySeconds)
        .ifPresent(it -> counters.putRate(readings, disk, it));
    readings.computeIfPresent(disk, (name, share) -> Math.min(1, share));
    return readings;
  }
}
