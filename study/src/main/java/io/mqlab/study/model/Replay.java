package io.mqlab.study.model;

import io.mqlab.ability.model.FormalModel;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Step;
import io.mqlab.check.Verdict;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.ModelResult;
import io.mqlab.result.study.ModelResult.Outcome;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.study.StudyRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A counterexample as a scenario, and its run on a real cluster. */
record Replay(StudyRunner study, ScenarioDraft checked, FormalModel.Counterexample counterexample) {
  private static final String REFUTES_NOTHING =
      " That does not refute the model: a real run takes only one of the orders that the timeline"
          + " allows.";

  /** Writes the scenario file, and runs it if asked to. */
  ModelResult.Replay perform(boolean run) {
    ScenarioDraft scenario = scenario();
    RunFolder folder = study.folder();
    folder.write(folder.scenario(), ScenarioFile.toYaml(scenario));
    if (!run) {
      return result(Outcome.NOT_RUN, "It was not run. --replay runs it on a real cluster.", null);
    }
    if (study.isInterrupted()) {
      return result(Outcome.NOT_RUN, "It was not run, because mqlab was interrupted.", null);
    }
    study.note("In the model, " + counterexample.loss());
    study.note("Replaying it: " + String.join(", ", timeline()));
    try {
      RunResult real = study.run(ModelResult.Replay.FOLDER, scenario);
      return judge(real.verdict(), real.reason(), real.messages());
    } catch (MqlabException e) {
      return result(Outcome.NOT_RUN, "It could not be run: " + e.getMessage(), null);
    }
  }

  ModelResult.Replay judge(Verdict verdict, String reason, MessageCounts messages) {
    long lost = Objects.requireNonNullElse(messages.lost(), 0L);
    long truncated = Objects.requireNonNullElse(messages.truncated(), 0L);
    String acknowledged =
        Words.count(
            Objects.requireNonNullElse(messages.acknowledged(), 0L), "acknowledged message");
    if (lost + truncated > 0) {
      List<String> parts = new ArrayList<>();
      if (lost > 0) {
        parts.add(Words.count(lost) + " never reached a consumer");
      }
      if (truncated > 0) {
        parts.add(Words.count(truncated) + " vanished from the log after being read");
      }
      return result(
          Outcome.LOST,
          "The loss happened on the real cluster too. Of %s, %s."
              .formatted(acknowledged, Words.list(parts)),
          messages);
    }
    return verdict == Verdict.PASS
        ? result(
            Outcome.NOT_LOST,
            "The real cluster lost none of " + acknowledged + "." + REFUTES_NOTHING,
            messages)
        : result(
            Outcome.UNDECIDED,
            "The real run did not show whether the loss happens there too. " + reason,
            messages);
  }

  private ScenarioDraft scenario() {
    return checked
        .without(Option.FAULT, Option.OUT)
        .with(Option.NAME, "counterexample")
        // The load goes on for as long as the timeline does.
        .with(Option.DURATION, "1s")
        .with(Option.TIMELINE, String.join(", ", timeline()))
        .withAll(counterexample.cluster(), "the model")
        .withAll(counterexample.settings(), "the model");
  }

  private List<String> timeline() {
    return counterexample.timeline().stream().map(Step::toString).toList();
  }

  private ModelResult.Replay result(
      Outcome outcome, String reason, @Nullable MessageCounts messages) {
    return new ModelResult.Replay(timeline(), counterexample.remarks(), outcome, reason, messages);
  }
}
