package io.mqlab.check.transaction;

import io.mqlab.check.CheckResult;
import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.ResultBuilder;
import io.mqlab.check.Wording;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Whether each input became its outputs exactly once, and readers saw only what was committed.
 *
 * <p>A transaction that ended as info may be there whole or not at all. Without a final read,
 * nothing is said to be missing.
 */
public final class TransactionChecker {
  private final TransactionOps ops;
  private final History history;
  private final AnomalyCases aborted =
      new AnomalyCases("aborted-reads", "abortedRead", "aborted read");
  private final AnomalyCases torn =
      new AnomalyCases("torn-transactions", "torn", "torn transaction");
  private final AnomalyCases lost = new AnomalyCases("lost-writes", "lost", "lost write");
  private final AnomalyCases duplicated =
      new AnomalyCases("duplicate-writes", "duplicated", "duplicate");
  private final AnomalyCases unexpected =
      new AnomalyCases("unexpected-writes", "unexpected", "unexpected output");

  /** What the final read has of each transaction that may have committed. */
  private final Map<Long, Set<OutputRecord>> kept = new LinkedHashMap<>();

  /** The first transaction that the final read shows to have used each input. */
  private final Map<Long, Long> usedBy = new HashMap<>();

  public static CheckResult check(History history) {
    return new TransactionChecker(history).result();
  }

  private TransactionChecker(History history) {
    this.history = history;
    this.ops = new TransactionOps(history);
    TransactionOps.FinalRead read = ops.finalRead().orElse(null);
    if (read != null) {
      read.outputs().forEach(output -> keep(output, read.position()));
      kept.forEach((id, outputs) -> checkWhole(id, outputs, read));
      findLoss(read);
    }
    ops.occurrences.forEach(it -> checkOrigin(it.output(), it.position()));
  }

  private void keep(OutputRecord output, int read) {
    long id = output.transaction();
    Integer began = ops.transactions.get(id);
    if (began == null || history.outcome(began) == Op.Type.FAIL) {
      return; // Its origin is at fault, and that is told once.
    }
    if (!kept.computeIfAbsent(id, unused -> new LinkedHashSet<>()).add(output)) {
      duplicated.add(
          output.input(),
          () -> "%s has the output %s twice".formatted(theRead(read), output),
          read,
          ops.end(began));
    }
    long first = usedBy.computeIfAbsent(output.input(), unused -> id);
    if (first != id) {
      duplicated.add(
          output.input(),
          () ->
              "%s has outputs for input %s from both %s, and %s"
                  .formatted(theRead(read), output.input(), describe(first), describe(id)),
          ops.end(began),
          end(first),
          read);
    }
  }

  private void checkWhole(long id, Set<OutputRecord> outputs, TransactionOps.FinalRead read) {
    long count = outputs.iterator().next().count();
    if (outputs.size() < count) {
      torn.add(
          id,
          () ->
              "%s has only %s of the %s outputs of %s"
                  .formatted(theRead(read.position()), outputs.size(), count, describe(id)),
          end(id),
          read.position());
    }
    for (OutputRecord output : outputs) {
      if (read.unconsumed().contains(output.input())) {
        torn.add(
            id,
            () ->
                "%s has outputs of %s, but its input %s is still to be consumed"
                    .formatted(theRead(read.position()), describe(id), output.input()),
            end(id),
            read.position());
      }
    }
  }

  /** Each lost input counts once, and so does a transaction that does not name its inputs. */
  private void findLoss(TransactionOps.FinalRead read) {
    String theRead = theRead(read.position());
    for (long id : ops.transactions.keySet()) {
      if (history.outcome(began(id)) == Op.Type.OK && !kept.containsKey(id)) {
        List<String> cases = new ArrayList<>();
        if (history.value(end(id)) instanceof Map<?, ?> value
            && value.get("inputs") instanceof Collection<?> inputs) {
          inputs.forEach(input -> cases.add("input " + input));
        }
        for (String which : cases.isEmpty() ? List.of("transaction " + id) : cases) {
          lost.add(
              which, () -> theRead + " has no output of " + describe(id), end(id), read.position());
        }
      }
    }
    ops.sends.forEach(
        (input, began) -> {
          if (history.outcome(began) == Op.Type.OK
              && !usedBy.containsKey(input)
              && !read.unconsumed().contains(input)) {
            String form =
                "input %s was acknowledged %s, but in %s it neither has outputs nor is still to be"
                    + " consumed";
            int end = ops.end(began);
            lost.add(
                "input " + input,
                () -> form.formatted(input, Wording.when(history, end), theRead),
                end,
                read.position());
          }
        });
  }

  private void checkOrigin(OutputRecord output, int read) {
    long id = output.transaction();
    Integer began = ops.transactions.get(id);
    Integer sent = ops.sends.get(output.input());
    Supplier<String> seen =
        () ->
            "%s read %s %s"
                .formatted(Wording.who(history, read), output, Wording.when(history, read));
    if (began == null || began > read) {
      unexpected.add(
          output.toValue(), () -> seen.get() + ", but no such transaction had begun", read);
    } else if (sent == null || sent > read || history.outcome(sent) == Op.Type.FAIL) {
      unexpected.add(
          output.toValue(), () -> seen.get() + ", but no such input had been written", read);
    } else if (history.outcome(began) == Op.Type.FAIL) {
      aborted.add(
          output.toValue(), () -> seen.get() + ", an output of " + describe(id), read, end(id));
    } else if (history.outcome(began) == Op.Type.INFO
        && ops.finalRead().isPresent()
        && !kept.containsKey(id)) {
      aborted.add(
          output.toValue(),
          () ->
              "%s, an output of %s. The final read has none of it, so it was aborted or erased"
                  .formatted(seen.get(), describe(id)),
          read,
          end(id));
    }
  }

  private CheckResult result() {
    ResultBuilder builder = new ResultBuilder();
    Map<String, Object> details = new LinkedHashMap<>();
    Map<String, String> anomalies = new LinkedHashMap<>();
    long committed = count(Op.Type.OK);
    details.put("committedCount", committed);
    details.put("failedCount", count(Op.Type.FAIL));
    details.put("indeterminateCount", count(Op.Type.INFO));
    boolean complete = ops.finalRead().isPresent();
    for (AnomalyCases cases :
        complete
            ? List.of(aborted, torn, lost, duplicated, unexpected)
            : List.of(aborted, unexpected)) {
      cases.report(details);
      if (cases.found()) {
        builder.fail(cases.clause(), cases.witness());
        anomalies.put(cases.rule, Wording.sentence(cases.clause()));
      }
    }
    if (!complete) {
      builder.doubt(
          "no final read was completed, so torn transactions, lost writes and duplicates can be"
              + " neither shown nor ruled out");
    } else if (committed == 0) {
      builder.doubt("no transaction is known to have committed, so the history shows little");
    } else if (builder.passing() && !polledPastAnAbort()) {
      builder.doubt(
          "the poller never read past an aborted transaction, so aborted reads can be neither"
              + " shown nor ruled out");
    } else if (builder.passing()) {
      builder.note(
          "%s committed whole, no input was lost or used twice, and no reader saw an aborted write"
              .formatted(Wording.count(kept.size(), "transaction")));
    }
    if (!anomalies.isEmpty()) {
      details.put(CheckResult.ANOMALIES, anomalies);
    }
    return builder.result(details);
  }

  /** Whether a poll returned an output that lies behind an aborted one in its partition. */
  private boolean polledPastAnAbort() {
    Map<Long, Integer> firstAbort = new HashMap<>();
    for (int began : ops.transactions.values()) {
      if (history.outcome(began) == Op.Type.FAIL) {
        ops.partitions(began).forEach(it -> firstAbort.merge(it, ops.end(began), Math::min));
      }
    }
    return ops.occurrences.stream()
        .filter(it -> history.f(it.position()).equals("poll"))
        .map(TransactionOps.Occurrence::output)
        .anyMatch(
            output -> {
              int began = began(output.transaction());
              List<Long> partitions = ops.partitions(began);
              return output.index() >= 0
                  && output.index() < partitions.size()
                  && firstAbort.getOrDefault(partitions.get((int) output.index()), began) < began;
            });
  }

  private long count(Op.Type outcome) {
    return ops.transactions.values().stream().filter(at -> history.outcome(at) == outcome).count();
  }

  private int began(long transaction) {
    return Objects.requireNonNull(ops.transactions.get(transaction));
  }

  private int end(long transaction) {
    return ops.end(began(transaction));
  }

  private String describe(long transaction) {
    String fate =
        switch (history.outcome(began(transaction))) {
          case OK -> "committed";
          case FAIL -> "ended without a commit";
          default -> "was left in doubt";
        };
    return "transaction %s, which %s %s"
        .formatted(transaction, fate, Wording.when(history, end(transaction)));
  }

  private String theRead(int position) {
    return "the final read (line " + history.line(position) + ")";
  }
}
