package io.mqlab.check.linear;

import io.mqlab.check.Algorithm;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Checker;
import io.mqlab.check.History;
import io.mqlab.check.Model;
import io.mqlab.check.Verdict;
import io.mqlab.check.Wording;
import io.mqlab.check.WrongCheckerException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Checks that a history of one object is linearizable. */
public record LinearizabilityChecker(Model<?> model, Algorithm algorithm) implements Checker {
  private static final List<String> TAKE_NO_ARGUMENT =
      List.of("read", "dequeue", "acquire", "release");

  @Override
  public CheckResult check(History history) {
    if (history.size() == 0) {
      return CheckResult.unknown("The history is empty.");
    }
    requireKnownFunctions(history, model);
    if ((model instanceof RegisterModel
            || model instanceof QueueModel
            || model.functions().contains("acquire"))
        && looksKeyed(history)) {
      throw new WrongCheckerException(
          "operations of this history are invoked as [key nil], so it is about several objects:"
              + " check it with linearizable-register");
    }
    return judge(ObjectCalls.of(history), model, new MethodChoice(model, algorithm));
  }

  static void requireKnownFunctions(History history, Model<?> model) {
    List<String> known = model.functions();
    if (!known.isEmpty() && !known.containsAll(history.clientFunctions())) {
      throw Wording.wrongKind(history, "the model " + model, String.join(", ", known));
    }
  }

  private static boolean looksKeyed(History history) {
    boolean any = false;
    for (int at = 0; at < history.size(); at++) {
      if (history.isInvocation(at) && TAKE_NO_ARGUMENT.contains(history.f(at))) {
        if (!(history.value(at) instanceof List<?> pair
            && pair.size() == 2
            && pair.get(1) == null)) {
          return false;
        }
        any = true;
      }
    }
    return any;
  }

  static CheckResult judge(ObjectCalls calls, Model<?> model, MethodChoice choice) {
    MethodChoice.Decision decision = choice.decide(calls);
    long completed = IntStream.range(0, calls.size()).filter(calls::completed).count();
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("okCount", completed);
    details.put("indeterminateCount", calls.size() - completed);
    details.put("method", decision.method());
    Violation violation = decision.violation();
    if (violation != null) {
      List<Integer> witness =
          violation.calls().stream().distinct().map(c -> calls.start[c]).toList();
      details.put("witnessLines", witness.stream().map(calls.history::line).toList());
      return new CheckResult(Verdict.FAIL, Wording.sentence(violation.clause()), details, witness);
    }
    String trivial = Triviality.cause(calls, model);
    if (trivial != null) {
      return new CheckResult(
          Verdict.UNKNOWN,
          Wording.sentence(trivial + ", so the history shows nothing about the system"),
          details);
    }
    String explanation =
        "The history is linearizable (%s succeeded, and %s ended unknown)."
            .formatted(Wording.count(completed, "operation"), calls.size() - completed);
    return new CheckResult(Verdict.PASS, explanation, details);
  }
}
