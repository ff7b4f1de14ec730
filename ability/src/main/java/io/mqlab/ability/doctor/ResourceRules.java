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
          rule("disk-space", Gauge.DISK_SHARE, ResourceRules::disk),
          rule("cpu", Gauge.MACHINE_CPU, ResourceRules::cpu),
          rule("load-per-core", Gauge.LOAD_PER_CORE, ResourceRules::load),
          rule("memory", Gauge.MEMORY_SHARE, ResourceRules::memory),
          rule("connections", Gauge.CONNECTION_SHARE, ResourceRules::connections));

  /** Those that the rules judge. */
  public static final List<Gauge> GAUGES =
      List.of(
          Gauge.DISK_SHARE,
          Gauge.MACHINE_CPU,
          Gauge.LOAD_PER_CORE,
          Gauge.MEMORY_SHARE,
          Gauge.CONNECTION_SHARE);

  private record Node(String name, GaugeReadings readings) {
    Optional<DoubleSummaryStatistics> reading(Gauge gauge) {
      return readings.of(gauge).ifSeen().map(byNode -> byNode.get(name));
    }
  }

  private interface Check {
    void apply(Node node, DoubleSummaryStatistics gauge, RuleOutput output);
  }

  private ResourceRules() {}

  private static Rule<GaugeReadings> rule(String name, Gauge gauge, Check check) {
    return new Rule<>(
        name,
        (all, output) ->
            all.of(gauge)
                .get()
                .forEach((node, own) -> check.apply(new Node(node, all), own, output)));
  }

  private static void disk(Node node, DoubleSummaryStatistics used, RuleOutput output) {
    if (used.getMax() >= DISK_WARNING) {
      output.add(
          used.getMax() >= DISK_CRITICAL ? CRITICAL : WARNING,
          node.name(),
          "The disk of %s is %s full%s."
              .formatted(
                  node.name(),
                  Words.percent(used.getMax()),
                  node.reading(Gauge.DISK_FREE)
                      .map(free -> ", with " + Words.bytes(free.getMin()) + " free")
                      .orElse("")),
          "A broker whose disk fills up stops taking messages.",
          "Shorten retention, move data to other brokers, or enlarge the disk.");
    }
  }

  private static void cpu(Node node, DoubleSummaryStatistics busy, RuleOutput output) {
    if (busy.getCount() < FEWEST_CPU_READINGS) {
      output.notChecked("There were too few readings. Give a longer --duration.");
    } else if (busy.getAverage() >= CPU_WARNING) {
      output.add(
          WARNING,
          node.name(),
          "The machine of %s was %s busy on average%s."
              .formatted(
                  node.name(),
                  Words.percent(busy.getAverage()),
                  node.reading(Gauge.CPU)
                      .map(own -> "; the broker used " + decimal(own.getAverage()) + " cores")
                      .orElse("")),
          "Latency climbs steeply from here, and nothing is spare if another node fails.",
          "Move other programs off the machine, send larger batches, or add cores or"
              + " brokers.");
    }
  }

  private static void load(Node node, DoubleSummaryStatistics load, RuleOutput output) {
    if (load.getAverage() >= LOAD_WARNING) {
      output.add(
          WARNING,
          node.name(),
          "The load average at %s was %s for each core."
              .formatted(node.name(), decimal(load.getAverage())),
          "Threads are queueing for a core or for the disk. In a container the figure may"
              + " be the whole host's, set against the container's cores.",
          "See on that machine which it is: column r is the cores, and b the disk.",
          ShellWords.command("vmstat", "1", "10"));
    }
  }

  /** By the lowest reading, since a collected heap fills up between collections. */
  private static void memory(Node node, DoubleSummaryStatistics used, RuleOutput output) {
    if (used.getMin() >= MEMORY_WARNING) {
      output.add(
          WARNING,
          node.name(),
          "%s never used less than %s of its memory limit."
              .formatted(node.name(), Words.percent(used.getMin())),
          "At the limit a broker pauses, blocks its producers or crashes.",
          "Raise the broker's memory limit, or move load to other brokers.");
    }
  }

  private static void connections(Node node, DoubleSummaryStatistics used, RuleOutput output) {
    if (used.getMax() >= CONNECTIONS_WARNING) {
      output.add(
          used.getMax() >= CONNECTIONS_CRITICAL ? CRITICAL : WARNING,
          node.name(),
          "%s has used %s of its room for connections%s."
              .formatted(
                  node.name(),
                  Words.percent(used.getMax()),
                  node.reading(Gauge.CONNECTIONS)
                      .map(open -> ", with " + Words.count((long) open.getMax()) + " open")
                      .orElse("")),
          "At the limit, new clients are turned away.",
          "Share one long-lived client in each process, or raise the broker's limits on"
              + " connections and open files (ulimit -n).");
    }
  }

  private static String decimal(double value) {
    return String.format(Locale.ROOT, "%.1f", value);
  }
}
