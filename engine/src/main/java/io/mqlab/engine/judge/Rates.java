package io.mqlab.engine.judge;

import io.mqlab.api.broker.Gauge;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.measure.IntervalCounts;
import io.mqlab.engine.record.measure.MeasuredInterval;
import io.mqlab.result.run.CpuCost;
import io.mqlab.result.run.Throughput;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A run's throughput: what ended well after the warm-up, over all the time that it took. */
final class Rates {
  private Rates() {}

  static Throughput of(RecordedRun run, long acknowledged) {
    RunPlan plan = run.plan();
    IntervalCounts sent = run.measured().measured().sent();
    IntervalCounts received = run.measured().measured().received();
    boolean measured = run.phases().warmupEndMs() < run.phases().loadEndMs();
    boolean sends = measured && plan.producers() > 0;
    boolean reads = measured && plan.consumers() > 0;
    // Reading a fixed amount ends with its last message, not when mqlab noticed that it was.
    boolean endsWithLastMessage = plan.producers() == 0 && plan.durationMs() == null;
    Double target = plan.mode() == Mode.STRESS ? null : plan.ratePerSecond();
    double due = dueAfterWarmup(run, target);
    double sending = shareOf(sent, due) / seconds(run, sent, false);
    double reading =
        shareOf(received, due * plan.groups()) / seconds(run, received, endsWithLastMessage);
    Observations.Sending bytes = run.sending();
    boolean fair = !bytes.compressionFlattered();
    return new Throughput(
        sends ? sent.messages() * sending : null,
        reads ? received.messages() * reading : null,
        sends && plan.queues() ? sent.bytes() * sending : null,
        reads ? received.bytes() * reading : null,
        target,
        fair && bytes.compression() != null ? bytes.compression().ratio() : null,
        fair ? perMessage(bytes.wireBytes(), acknowledged) : null,
        fair ? perMessage(bytes.storedBytes(), acknowledged) : null);
  }

  private static @Nullable Double perMessage(@Nullable Long bytes, long acknowledged) {
    return bytes == null || acknowledged == 0 ? null : (double) bytes / (double) acknowledged;
  }

  /** By acknowledged messages or, where nothing is sent, by messages read. */
  static CpuCost cpuCost(RecordedRun run) {
    MeasuredInterval measured = run.measured().measured();
    IntervalCounts counted = run.plan().producers() > 0 ? measured.sent() : measured.received();
    double millions = (double) counted.messages() / 1e6;
    Map<String, Double> cores = Gauge.CPU.in(run.measured().readings());
    Double client = cores.remove(Gauge.MQLAB);
    if (millions == 0 || !run.plan().queues()) {
      return new CpuCost(null, null);
    }
    double scale = (double) (run.phases().endMs() - run.measured().warmupEndMs()) / 1000 / millions;
    return new CpuCost(
        cores.size() >= run.cluster().brokers()
            ? cores.values().stream().mapToDouble(it -> it).sum() * scale
            : null,
        client == null ? null : client * scale);
  }

  /**
   * More than this can end well after the warm-up only by catching up on it, which would flatter.
   */
  private static double dueAfterWarmup(RecordedRun run, @Nullable Double rate) {
    if (run.plan().warmupMs() == 0 || rate == null) {
      return Double.POSITIVE_INFINITY;
    }
    double seconds = (double) (run.phases().loadEndMs() - run.phases().warmupEndMs()) / 1000;
    return Math.max(0, rate * seconds - (double) run.measured().measured().unacknowledged());
  }

  private static double shareOf(IntervalCounts counts, double most) {
    return counts.messages() == 0 ? 1 : Math.min(1, most / (double) counts.messages());
  }

  private static double seconds(
      RecordedRun run, IntervalCounts counts, boolean endsWithLastMessage) {
    double fromMs = (double) Math.max(run.phases().warmupEndMs(), run.sending().startMs());
    double endMs = endsWithLastMessage ? 0 : (double) run.phases().loadEndMs();
    return Math.max(1, Math.max((double) counts.lastNanos() / 1e6, endMs) - fromMs) / 1000;
  }
}
