package io.mqlab.engine.run;

import io.mqlab.engine.cluster.Releases;
import io.mqlab.result.run.Progress;
import io.mqlab.store.scenario.ScenarioDraft;
import java.nio.file.Path;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** What a parent sends its child, as the first line of its input, where no one else can read it. */
record ChildRequest(ScenarioDraft draft, long runId, Path folder, Path scratch, Releases releases) {
  /** The only other line: heal, stop and report. */
  static final String STOP = "stop";

  /** One line of the child's output. Exactly one part is there. */
  record Reply(
      Progress.@Nullable Note note,
      Progress.@Nullable Tick tick,
      Progress.@Nullable Phase phase,
      Progress.@Nullable TimeLeft timeLeft,
      @Nullable String badInput,
      @Nullable String cannotRun) {

    static Reply of(Progress event) {
      return new Reply(
          event instanceof Progress.Note it ? it : null,
          event instanceof Progress.Tick it ? it : null,
          event instanceof Progress.Phase it ? it : null,
          event instanceof Progress.TimeLeft it ? it : null,
          null,
          null);
    }

    static Reply error(@Nullable String badInput, @Nullable String cannotRun) {
      return new Reply(null, null, null, null, badInput, cannotRun);
    }

    @Nullable Progress event() {
      return ObjectUtils.firstNonNull(note, tick, phase, timeLeft);
    }
  }
}
