package io.mqlab.engine.record.measure;

import io.mqlab.api.Clock;
import io.mqlab.api.Counters;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.Gauges;
import io.mqlab.lab.host.MachineGauges;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The gauges of a run: those of this machine's processes, and the latest that the broker gave. */
public final class GaugeCollector {
  // A frozen broker can keep the asking thread waiting, and old readings must not pass for new.
  private static final Duration SHELF_LIFE = Duration.ofSeconds(5);

  private final Supplier<Map<String, ProcessHandle>> nodes;
  private final Supplier<Map<String, Double>> hosts;
  private final MachineGauges machine;
  private final Clock clock;
  private final Counters threadCounters;
  private volatile Slow slow;
  private volatile Gauges ofWorkload = Map::of;

  private record Slow(Map<String, Double> readings, Deadline expiry) {}

  /**
   * Makes the gauges.
   *
   * @param nodes and their data folder are those that mqlab started on this machine
   * @param hosts gives the latest readings of other machines, without waiting
   */
  public GaugeCollector(
      Supplier<Map<String, ProcessHandle>> nodes,
      Optional<Path> dataFolder,
      Supplier<Map<String, Double>> hosts,
      Clock clock) {
    this.clock = clock;
    this.threadCounters = new Counters(clock);
    this.slow = new Slow(Map.of(), clock.after(Duration.ZERO));
    this.nodes = nodes;
    this.hosts = hosts;
    this.machine = new MachineGauges(Gauge.HERE, dataFolder);
  }

  /** Adds readings that are at hand with no wait. */
  public void include(Gauges more) {
    ofWorkload = more;
  }

  /** Takes the readings that can keep a thread waiting. They stand for a few seconds. */
  public void ask(Optional<Gauges> broker) {
    Map<String, Double> readings = new HashMap<>(broker.map(Gauges::read).orElse(Map.of()));
    readings.putAll(MachineGauges.connections(nodes.get()));
    busiestThread()
        .ifPresent(it -> readings.put(Gauge.BUSIEST_THREAD.of(Gauge.MQLAB), Math.min(1, it)));
    slow = new Slow(readings, clock.after(SHELF_LIFE));
  }

  /**
   * Those that tell of other machines' disks. A started node's own view may be of a disk that a
   * fault has filled.
   */
  public Map<String, Double> diskReadings(boolean startedCluster) {
    return startedCluster ? hosts.get() : latestAsked();
  }

  private Map<String, Double> latestAsked() {
    Slow latest = slow;
    return latest.expiry().passed() ? Map.of() : latest.readings();
  }

  /** Every reading. Rates are over the time since the last call. */
  public Map<String, Double> read() {
    Map<String, Double> readings = new TreeMap<>(latestAsked());
    Map<String, ProcessHandle> processes = new HashMap<>(nodes.get());
    processes.put(Gauge.MQLAB, ProcessHandle.current());
    readings.putAll(machine.read(processes));
    readings.putAll(hosts.get());
    readings.putAll(ofWorkload.read());
    readings.replaceAll((name, value) -> Math.rint(value * 1000) / 1000);
    return readings;
  }

  private OptionalDouble busiestThread() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return LongStream.of(threads.getAllThreadIds())
        .mapToObj(
            id ->
                threadCounters.perSecond(
                    String.valueOf(id), (double) threads.getThreadCpuTime(id) / 1e9))
        .flatMapToDouble(OptionalDouble::stream)
        .max();
  }
}
