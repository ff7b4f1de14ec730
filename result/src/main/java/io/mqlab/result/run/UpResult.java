package io.mqlab.result.run;

import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.check.Verdict;
import io.mqlab.result.Result;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The contents of the {@code result.json} that {@code mqlab up} leaves.
 *
 * @param mode always {@link #MODE}, which tells the folder from a run's
 * @param verdict always unknown, since mqlab saw no message
 * @param commandExitCode absent if there was no command
 * @param roles whose leader and followers the nodes' states name, from when on
 * @param findings what went wrong with the cluster itself
 * @param settingsFiles what became of each key of the user's own files, if any were given
 */
@Result.Stored(mode = UpResult.MODE)
public record UpResult(
    int format,
    String mode,
    Verdict verdict,
    String reason,
    String name,
    String target,
    String startedAt,
    long heldMs,
    Timeouts timeouts,
    @Nullable Integer commandExitCode,
    List<FaultRecord> faults,
    List<NodeTimeline> nodes,
    List<Roles> roles,
    List<Finding> findings,
    Map<String, String> settings,
    @Nullable List<FileUse> settingsFiles,
    Map<String, String> environment)
    implements Result {
  public static final String MODE = "up";

  /** From this time on, the roles are those for this topic's first partition. */
  public record Roles(long fromMs, String topic) {}
}
