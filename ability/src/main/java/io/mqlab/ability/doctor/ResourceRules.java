package io.mqlab.ability.doctor;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The rules that every broker shares. A plug-in has only to give the gauges. */
public final class ResourceRules {
  private static final double DISK_WARNING = 0.85;
  private static final double DISK_CRITICAL = 0.95;
  private static final double CPU_WARNING = 0.85;
  private static final double LOAD_WARNING = 2;
  private static final double MEMORY_WARNING = 0.85;
  private static final double CONNECTIONS_WARNING = 0.8;
  private static final double CONNECTIONS_CRITICAL = 0.95;

  /** One busy second is not a busy machine. */
  private static final int FEWEST_CPU_READINGS = 3;

  public static final List<Rule<GaugeReadings>> ALL =
      List.of(
          new Rule<>("disk-space", ResourceRules::disk),
          new Rule<>("cpu", ResourceRules::cpu),
          new Rule<>("load-per-core", ResourceRules::load),
          new Rule<>("memory", ResourceRules::memory),
          new Rule<>("connections", ResourceRules::connections));

  private ResourceRules() {}

  private static void disk(GaugeReadings readings, RuleOutput output) {
    readings
        .of(Gauge.DISK_SHARE)
        .get()
        .forEach(
            (node, used) -> {
              if (used.getMax() >= DISK_WARNING) {
                output.add(
                    used.getMax() >= DISK_CRITICAL ? CRITICAL : WARNING,
                    node,
                    "The disk of "
                        + node
                        + " is "
                        + Words.percent(used.getMax())
                        + " full"
                        + beside(readings, Gauge.DISK_FREE, node)
                            .map(free -> ", with " + Words.bytes(free.getMin()) + " free")
                            .orElse("")
                        + ".",
                    "A broker whose disk fills up stops taking messages.",
                    "Shorten retention, move data to other brokers, or enlarge the disk.");
              }
            });
  }

  private static void cpu(GaugeReadings readings, RuleOutput output) {
    readings
        .of(Gauge.MACHINE_CPU)
        .get()
        .forEach(
            (node, busy) -> {
              if (busy.getCount() < FEWEST_CPU_READINGS) {
                output.notChecked("There were too few readings. Give a longer --duration.");
              } else if (busy.getAverage() >= CPU_WARNING) {
                output.add(
                    WARNING,
                    node,
                    "The machine of "
                        + node
                        + " was "
                        + Words.percent(busy.getAverage())
                        + " busy on average"
                        + beside(readings, Gauge.CPU, node)
                            .map(own -> "; the broker used " + decimal(own.getAverage()) + " cores")
                            .orElse("")
                        + ".",
                    "Latency climbs steeply from here, and nothing is spare if another node fails.",
                    "Move other programs off the machine, send larger batches, or add cores or"
                        + " brokers.");
              }
            });
  }

  private static void load(GaugeReadings readings, RuleOutput output) {
    readings
        .of(Gauge.LOAD_PER_CORE)
        .get()
        .forEach(
            (node, load) -> {
              if (load.getAverage() >= LOAD_WARNING) {
                output.add(
                    WARNING,
                    node,
                    "The load average at "
                        + node
                        + " was "
                        + decimal(load.getAverage())
                        + " for each core.",
                    "Threads are queueing for a core or for the disk. In a container the figure may"
                        + " be the whole host's, set against the container's cores.",
                    "See on that machine which it is: column r is the cores, and b the disk.",
                    ShellWords.command("vmstat", "1", "10"));
              }
            });
  }

  /** By the lowest reading, since a collected heap fills up between collections. */
  private static void memory(GaugeReadings readings, RuleOutput output) {
    readings
        .of(Gauge.MEMORY_SHARE)
        .get()
        .forEach(
            (node, used) -> {
              if (used.getMin() >= MEMORY_WARNING) {
                output.add(
                    WARNING,
                    node,
                    node
                        + " never used less than "
                        + Words.percent(used.getMin())
                        + " of its memory limit.",
                    "At the limit a broker pauses, blocks its producers or crashes.",
                    "Raise the broker's memory limit, or move load to other brokers.");
              }
            });
  }

  private static void connections(GaugeReadings readings, RuleOutput output) {
    readings
        .of(Gauge.CONNECTION_SHARE)
        .get()
        .forEach(
            (node, used) -> {
              if (used.getMax() >= CONNECTIONS_WARNING) {
                output.add(
                    used.getMax() >= CONNECTIONS_CRITICAL ? CRITICAL : WARNING,
                    node,
                    node
                        + " has used "
                        + Words.percent(used.getMax())
                        + " of its room for connections"
                        + beside(readings, Gauge.CONNECTIONS, node)
                            .map(open -> ", with " + Words.count((long) open.getMax()) + " open")
                            .orElse("")
                        + ".",
                    "At the limit, new clients are turned away.",
                    "Share one long-lived client in each process, or raise the broker's limits on"
                        + " connections and open files (ulimit -n).");
              }
            });
  }

  private static Optional<DoubleSummaryStatistics> beside(
      GaugeReadings readings, Gauge gauge, String node) {
    return readings.of(gauge).ifSeen().map(byNode -> byNode.get(node));
  }

  private static String decimal(double value) {
    return String.format(Locale.ROOT, "%.1f", value);
  }
}
