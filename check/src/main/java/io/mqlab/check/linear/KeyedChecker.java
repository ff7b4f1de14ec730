package io.mqlab.check.linear;

import io.mqlab.check.Algorithm;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Checker;
import io.mqlab.check.History;
import io.mqlab.check.Model;
import io.mqlab.check.Op;
import io.mqlab.check.SafeChecker;
import io.mqlab.check.ValueIds;
import io.mqlab.check.Verdict;
import io.mqlab.check.Wording;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.check.format.Values;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Checks independent objects in parallel. A history is linearizable if each key's part is. */
public record KeyedChecker(Model<?> model, Algorithm algorithm) implements Checker {
  private static final int SAMPLE_SIZE = 20;

  @Override
  public CheckResult check(History history) {
    if (history.size() == 0) {
      return CheckResult.unknown("The history is empty.");
    }
    LinearizabilityChecker.requireKnownFunctions(history, model);
    ValueIds keys = new ValueIds();
    List<IntArrayList> parts = split(history, keys);
    ExecutorService threads =
        MethodChoice.daemonThreads(Runtime.getRuntime().availableProcessors());
    try {
      MethodChoice choice = new MethodChoice(model, algorithm);
      List<Future<CheckResult>> futures = new ArrayList<>();
      for (IntArrayList part : parts) {
        futures.add(
            threads.submit(
                () ->
                    LinearizabilityChecker.judge(
                        new ObjectCalls(history, part, true), model, choice)));
      }
      return combine(futures.stream().map(KeyedChecker::await).toList(), keys);
    } finally {
      threads.shutdownNow();
    }
  }

  private static List<IntArrayList> split(History history, ValueIds keys) {
    List<IntArrayList> parts = new ArrayList<>();
    for (int at = 0; at < history.size(); at++) {
      if (!history.isInvocation(at) || history.outcome(at) == Op.Type.FAIL) {
        continue;
      }
      Object key = pair(history, at).get(0);
      int end = history.partner(at);
      if (history.outcome(at) == Op.Type.OK && !Objects.equals(key, pair(history, end).get(0))) {
        throw new WrongCheckerException(
            "line %s completes an operation on key %s with another key"
                .formatted(history.line(end), Values.brief(key)));
      }
      int part = keys.of(key);
      if (part == parts.size()) {
        parts.add(new IntArrayList());
      }
      parts.get(part).add(at);
    }
    return parts;
  }

  private static List<?> pair(History history, int position) {
    if (history.value(position) instanceof List<?> pair && pair.size() == 2) {
      return pair;
    }
    throw new WrongCheckerException(
        "linearizable-register needs values of the form [key value], but line %s has %s; for one register, use linearizable"
            .formatted(history.line(position), Values.brief(history.value(position))));
  }

  /** After an interruption this no longer waits, so the keys that did finish still count. */
  private static CheckResult await(Future<CheckResult> future) {
    try {
      return future.get();
    } catch (InterruptedException | CancellationException e) {
      Thread.currentThread().interrupt();
      return CheckResult.unknown("The check was stopped.");
    } catch (ExecutionException e) {
      return SafeChecker.undecided(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private static CheckResult combine(List<CheckResult> results, ValueIds keys) {
    IntArrayList failed = new IntArrayList();
    IntArrayList undecided = new IntArrayList();
    long ok = 0;
    long tested = 0;
    for (int key = 0; key < results.size(); key++) {
      CheckResult result = results.get(key);
      if (!(result.details().get("okCount") instanceof Long count)) {
        undecided.add(key);
        continue;
      }
      ok += count;
      tested += result.verdict() == Verdict.PASS ? 1 : 0;
      if (result.verdict() == Verdict.FAIL) {
        failed.add(key);
      }
    }
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("keyCount", (long) results.size());
    details.put("okCount", ok);
    report("failed", failed, keys, details);
    report("undecided", undecided, keys, details);
    String all = Wording.count(results.size(), "key");
    if (failed.isEmpty() && undecided.isEmpty()) {
      String untested =
          tested == results.size()
              ? ""
              : ", of which " + (results.size() - tested) + " saw too little to tell";
      return tested == 0
          ? new CheckResult(
              Verdict.UNKNOWN,
              "No key was both changed and read, so the history shows nothing about the system.",
              details)
          : new CheckResult(
              Verdict.PASS, "Every key is linearizable (" + all + untested + ").", details);
    }
    IntArrayList culprits = failed.isEmpty() ? undecided : failed;
    CheckResult first = results.get(culprits.getInt(0));
    String explanation =
        "%s: %s of %s. Key %s: %s"
            .formatted(
                failed.isEmpty() ? "Undecided" : "Not linearizable",
                culprits.size(),
                all,
                Values.brief(keys.value(culprits.getInt(0))),
                first.explanation());
    return new CheckResult(first.verdict(), explanation, details, first.witness());
  }

  private static void report(
      String name, IntArrayList ids, ValueIds keys, Map<String, Object> details) {
    details.put(name + "KeyCount", (long) ids.size());
    if (!ids.isEmpty()) {
      details.put(
          name + "Keys",
          ids.intStream().limit(SAMPLE_SIZE).mapToObj(keys::value).map(Values::forJson).toList());
    }
  }
}
