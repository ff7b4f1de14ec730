package io.mqlab.engine.judge;

import static io.mqlab.api.broker.Advice.Anomaly.DUPLICATED;
import static io.mqlab.api.broker.Advice.Anomaly.REORDERED;

import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Guarantee;
import io.mqlab.check.log.LogAnomaly;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.result.run.LossSpan;
import io.mqlab.result.run.MessageCounts;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the account shows that must not happen, or that the guarantee merely allows. */
record Violations(RecordedRun run, MessageAccount account) {

  /** The critical findings among these fail the run. */
  List<Finding> ofDelivery() {
    Guarantee guarantee = run.plan().guarantee();
    String unsent = "arrived, though never sent to that topic or certainly refused.";
    String overtaken = "arrived out of order within one producer and partition";
    return Stream.of(
            ifAny(MessageCounts::lost, n -> loss(LossSpan.Kind.LOST, n)),
            ifAny(
                MessageCounts::corrupted,
                n -> critical("corrupted", n, "arrived with a wrong checksum.")),
            ifAny(MessageCounts::unexpected, n -> critical("unexpected", n, unsent)),
            ifAny(
                MessageCounts::duplicated,
                n -> byGuarantee(DUPLICATED, guarantee.forbidsDuplicates(), n, "arrived again")),
            ifAny(
                MessageCounts::reordered,
                n -> byGuarantee(REORDERED, guarantee.forbidsReordering(), n, overtaken)))
        .flatMap(List::stream)
        .toList();
  }

  /**
   * Where no last read has counted the erased messages, offsets that were given twice show some.
   */
  List<Finding> ofErasure() {
    long reused = run.ledger().sent().reusedOffsets();
    if (account.counts().truncated() == null && reused > account.count(MessageCounts::lost)) {
      String what = "took an offset that another had been acknowledged at: the log lost its end.";
      return List.of(critical("truncated", reused, what));
    }
    return ifAny(MessageCounts::truncated, n -> loss(LossSpan.Kind.TRUNCATED, n));
  }

  /** The evidence of each critical finding and then the remedies, if there is any such finding. */
  static Optional<String> sentences(List<Finding> findings) {
    List<Finding> critical =
        findings.stream().filter(it -> it.severity() == Finding.Severity.CRITICAL).toList();
    Stream<String> remedies =
        critical.stream().map(Finding::remedy).filter(Objects::nonNull).distinct();
    return Optional.of(
            Stream.concat(critical.stream().map(Finding::evidence), remedies)
                .collect(Collectors.joining(" ")))
        .filter(text -> !text.isEmpty());
  }

  private static Finding critical(String kind, long count, String what) {
    String subject = Words.count(count, "message");
    return new Finding(
        kind + "-messages", Finding.Severity.CRITICAL, subject, subject + " " + what, null);
  }

  private Finding byGuarantee(Advice.Anomaly anomaly, boolean forbidden, long count, String what) {
    // A producer's settings are not to blame for repeats of a message that the log holds once.
    boolean writtenOnce =
        anomaly == DUPLICATED
            && !account.logAnomalies().isEmpty()
            && account.logAnomalies().stream().noneMatch(it -> it.anomaly() == LogAnomaly.COPIED);
    Optional<Advice.Cause> cause = run.cluster().causeOf(anomaly).filter(any -> !writtenOnce);
    String subject = Words.count(count, "message");
    return new Finding(
        Names.of(anomaly) + "-messages",
        forbidden ? Finding.Severity.CRITICAL : Finding.Severity.INFO,
        subject,
        "%s %s, which the guarantee %s %s."
                .formatted(subject, what, run.plan().guarantee(), forbidden ? "forbids" : "allows")
            + cause.map(it -> " " + it.mechanism()).orElse(""),
        cause.map(Advice.Cause::remedy).orElse(null));
  }

  private Finding loss(LossSpan.Kind kind, long count) {
    return new LossExplanation(run, account, kind, count).finding();
  }

  private List<Finding> ifAny(
      Function<MessageCounts, @Nullable Long> which, LongFunction<Finding> finding) {
    long count = account.count(which);
    return count > 0 ? List.of(finding.apply(count)) : List.of();
  }
}
