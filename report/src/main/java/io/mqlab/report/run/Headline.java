package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.report.Phrases;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.AppResult;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Percentile;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.StressResult;
import io.mqlab.result.run.Throughput;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One of the few figures that stand beneath the verdict. */
record Headline(String label, String value, Tone tone, List<String> details) {
  static List<Headline> all(RunResult result) {
    List<Headline> all = new ArrayList<>();
    if (result.operations() != null) {
      all.add(new OperationFigures(result.operations()).headline());
      all.add(throughput(result.throughput(), "Succeeded"));
      long errors = result.sendErrors().values().stream().mapToLong(it -> it).sum();
      Stream<String> caveat =
          errors == 0 ? Stream.empty() : Stream.of("leaves out " + Words.count(errors, "error"));
      all.add(latency("Latency", result.latency().publish(), caveat));
      longestOutage(result).ifPresent(all::add);
      return all;
    }
    all.add(loss(result));
    if (result.stress() != null) {
      all.addAll(atTheLimit(result.stress()));
      return all;
    }
    if (result.app() != null) {
      all.addAll(ofApp(result, result.app()));
      return all;
    }
    all.add(throughput(result.throughput(), StringUtils.capitalize(Phrases.acknowledged(result))));
    all.add(
        latency("Publish", result.latency().publish(), leftOut(result, "failed", "indeterminate")));
    Stream<String> bound = WorkersView.of(result).map(WorkersView::bound).stream();
    Stream<String> caveats = Stream.concat(bound, leftOut(result, "lost", "unread", "removed"));
    all.add(latency("End-to-end", result.latency().endToEnd(), caveats));
    longestOutage(result).ifPresent(all::add);
    return all;
  }

  /** A broker takes far more than an application can do, so the rate is that of its results. */
  private static List<Headline> ofApp(RunResult result, AppResult app) {
    List<Headline> all = new ArrayList<>();
    Throughput rates = result.throughput();
    if (rates.receivedPerSecond() != null && rates.sentPerSecond() != null) {
      List<String> sent = List.of(Words.rate(rates.sentPerSecond()) + " went in");
      all.add(new Headline("Results", Words.rate(rates.receivedPerSecond()), Tone.PLAIN, sent));
    }
    Stream<String> caveats = leftOut(result, "lost", "dropped", "unread", "dead-lettered");
    all.add(latency("Input to output", result.latency().endToEnd(), caveats));
    result.faults().stream()
        .filter(fault -> fault.doubt() == null)
        .max(Comparator.comparing(fault -> app.recoveryMs(fault).orElse(Long.MAX_VALUE)))
        .map(
            fault ->
                new Headline(
                    "Slowest recovery",
                    app.recoveryMs(fault).map(Words::length).orElse("not seen"),
                    Tone.PLAIN,
                    List.of("after " + fault.name())))
        .ifPresent(all::add);
    return all;
  }

  /** The whole run's figures include the overload, so those of the confirmed step stand instead. */
  private static List<Headline> atTheLimit(StressResult stress) {
    Optional<StressResult.Step> confirmed = new StressView(stress).confirmed();
    if (confirmed.isEmpty()) {
      List<String> why = stress.contradiction().stream().toList();
      return List.of(
          why.isEmpty()
              ? new Headline("Sustainable", "none confirmed", Tone.QUIET, why)
              : new Headline("Sustainable", "not established", Tone.DOUBTFUL, why));
    }
    StressResult.Step step = confirmed.get();
    return List.of(
        new Headline(
            "Sustainable",
            Words.rate(step.offeredPerSecond()),
            Tone.PLAIN,
            List.of("held for " + Words.seconds(step.lengthMs()))),
        latency("Publish", step.latency().publish(), Stream.of("at that rate")),
        latency("End-to-end", step.latency().endToEnd(), Stream.of("at that rate")));
  }

  /** Never a large "0" while another count says that messages went astray. */
  private static Headline loss(RunResult result) {
    List<CountView> counts = CountView.all(result);
    CountView chief =
        Stream.<Predicate<CountView>>of(
                count -> count.tone() == Tone.BAD,
                count -> count.name().matches("unread|dropped") && count.isPositive(),
                count -> count.name().equals("lost"))
            .flatMap(wanted -> counts.stream().filter(wanted))
            .findFirst()
            .orElseThrow();
    Long value = chief.value();
    Long acknowledged = result.messages().acknowledged();
    List<String> details = new ArrayList<>();
    if (acknowledged != null) {
      details.add(
          (value == null ? "" : "of ")
              + Words.count(acknowledged)
              + " "
              + Phrases.acknowledged(result));
    }
    for (CountView count : counts) {
      if (count.tone() != Tone.PLAIN && !count.equals(chief)) {
        details.add(count.phrase());
      }
    }
    String label = StringUtils.capitalize(chief.name());
    if (value == null) {
      return new Headline(label, Phrases.NOT_MEASURED, Tone.QUIET, details);
    }
    return value == 0 && Objects.equals(acknowledged, 0L)
        ? new Headline(label, "nothing to lose", Tone.QUIET, List.of("no send was acknowledged"))
        : new Headline(label, Words.count(value), chief.tone(), details);
  }

  private static Headline throughput(Throughput rates, String sentLabel) {
    boolean sent = rates.sentPerSecond() != null;
    Double rate = sent ? rates.sentPerSecond() : rates.receivedPerSecond();
    Double bytes = sent ? rates.sentBytesPerSecond() : rates.receivedBytesPerSecond();
    if (rate == null) {
      return new Headline("Throughput", Phrases.NOT_MEASURED, Tone.QUIET, List.of());
    }
    List<String> details = new ArrayList<>();
    if (bytes != null) {
      details.add(Words.bytes(bytes) + "/s");
    }
    if (rates.targetPerSecond() != null) {
      details.add(Words.rate(rates.targetPerSecond()) + " asked for");
    }
    if (sent && rates.receivedPerSecond() != null) {
      details.add(Words.rate(rates.receivedPerSecond()) + " received");
    }
    if (rates.compressionRatio() != null) {
      details.add(String.format(Locale.ROOT, "compressed %.2f to 1", rates.compressionRatio()));
    }
    return new Headline(sent ? sentLabel : "Received", Words.rate(rate), Tone.PLAIN, details);
  }

  /** A message that never arrived has no latency, which makes a lossy run look quick. */
  private static Stream<String> leftOut(RunResult result, String... names) {
    return CountView.all(result).stream()
        .filter(count -> count.isPositive() && List.of(names).contains(count.name()))
        .map(count -> "leaves out " + count.phrase());
  }

  private static Headline latency(
      String name, @Nullable Percentiles latencies, Stream<String> caveats) {
    if (latencies == null) {
      return new Headline(name + " p99", Phrases.NOT_MEASURED, Tone.QUIET, List.of());
    }
    List<String> details = new ArrayList<>();
    details.add("p50 " + Percentile.P50.format(latencies));
    details.add("max " + Percentile.MAX.format(latencies));
    caveats.forEach(details::add);
    Tone tone = Percentile.P99.isSupportedBy(latencies) ? Tone.PLAIN : Tone.QUIET;
    return new Headline(name + " p99", Percentile.P99.format(latencies), tone, details);
  }

  private static Optional<Headline> longestOutage(RunResult result) {
    String timeouts =
        result.timeouts() == Timeouts.SHORT ? "shortened" : result.timeouts().toString();
    return result.faults().stream()
        .filter(fault -> fault.writeOutageMs() != null)
        .max(Comparator.comparingLong(Headline::outageMs))
        .map(
            fault ->
                new Headline(
                    "Longest " + Phrases.outage(result),
                    Words.length(outageMs(fault)),
                    Tone.PLAIN,
                    List.of(fault.name(), timeouts + " time-outs")));
  }

  private static long outageMs(FaultRecord fault) {
    return Objects.requireNonNull(fault.writeOutageMs());
  }
}
