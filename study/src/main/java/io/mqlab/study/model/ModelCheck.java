package io.mqlab.study.model;

import io.mqlab.ability.model.FormalModel;
import io.mqlab.ability.model.ModelScope;
import io.mqlab.ability.model.Specification;
import io.mqlab.api.Clock;
import io.mqlab.api.Io;
import io.mqlab.result.study.ModelResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.StudyRunner;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Has TLC check a specification, and leaves the result in the study's folder. */
public final class ModelCheck {
  private final StudyRunner study;
  private final Tlc tlc;
  private final String subject;
  private final Instant started = Instant.now().truncatedTo(ChronoUnit.SECONDS);
  private long tookMs;

  /** The {@code subject} is what to call the specification. */
  public ModelCheck(StudyRunner study, Tlc tlc, String subject) {
    this.study = study;
    this.tlc = tlc;
    this.subject = subject;
  }

  public void ofUsers(Specification spec) {
    TlcOutput output = search(spec, false);
    ModelVerdict verdict = ModelVerdict.of(output, subject, spec.config());
    keep(spec, output);
    write(spec, output, verdict, null, null);
  }

  /** The {@code scenario} is what the model was made from, and the replay starts from. */
  public void ofBroker(FormalModel.Instance model, ScenarioDraft scenario, boolean replay) {
    Specification spec = model.specification();
    TlcOutput output = search(spec, true);
    ModelVerdict verdict = ModelVerdict.of(output, subject, model);
    keep(spec, output);
    ModelResult.Replay replayed =
        verdict.explained().map(it -> new Replay(study, scenario, it).perform(replay)).orElse(null);
    write(spec, output, verdict, model.scope(), replayed);
  }

  private TlcOutput search(Specification spec, boolean countActions) {
    study.progress().begin("Checking " + spec.module() + " with TLC");
    long before = Clock.SYSTEM.millis();
    TlcOutput output = tlc.check(spec, countActions);
    tookMs = Clock.SYSTEM.millis() - before;
    return output;
  }

  private void keep(Specification spec, TlcOutput output) {
    RunFolder folder = study.folder();
    folder.write(folder.path().resolve("tlc.out"), output.text());
    try {
      Tlc.write(spec, folder.path().resolve("spec"));
    } catch (IOException e) {
      throw Io.failure("write into " + folder.path(), e);
    }
  }

  private void write(
      Specification spec,
      TlcOutput output,
      ModelVerdict verdict,
      @Nullable ModelScope scope,
      ModelResult.@Nullable Replay replay) {
    boolean complete = output.completed();
    Long depth = complete ? output.depth().orElse(null) : null;
    ModelResult result =
        new ModelResult(
            ModelResult.FORMAT,
            ModelResult.MODE,
            verdict.verdict(),
            verdict.reason(),
            subject,
            started.toString(),
            output.version().orElse(null),
            new ModelResult.Search(complete, output.states().orElse(null), depth, tookMs),
            scope,
            spec.config(),
            verdict.reached(),
            output.warnings(),
            verdict.counterexample().orElse(null),
            replay);
    study.folder().writeResult(result);
  }
}
