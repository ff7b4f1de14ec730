package io.mqlab.engine.run;

import io.mqlab.engine.cluster.Releases;
import io.mqlab.result.run.Progress;
import io.mqlab.store.scenario.ScenarioDraft;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a parent sends its child, as the first line of its input, where no one else can read it. */
record ChildRequest(ScenarioDraft draft, long runId, Path folder, Path scratch, Releases releases) {
  /** The only other line: heal, stop and report. */
  static final String STOP = "stop";

  /** One line of the child's output. Exactly one part is there. */
  record Reply(
      Progress.@Nullable Note note,
      Progress.@Nullable Tick tick,
      @Nullable String badInput,
      @Nullable String cannotRun) {}
}
