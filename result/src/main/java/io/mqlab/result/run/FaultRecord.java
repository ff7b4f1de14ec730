package io.mqlab.result.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One fault as it happened.
 *
 * @param nodes the nodes really struck; for a partition, those that lost sight of another node's
 *     side
 * @param description what was done, such as "n2 was cut off from n1 and n3"
 * @param doubt why the fault proves nothing; null when it was confirmed
 * @param writeOutageMs the longest time, from this fault until the next, for which sends to one
 *     partition waited and none was acknowledged
 * @param recoveryMs from the heal until the cluster was whole again; null if that was not seen
 * @param inForceMs from when it had taken effect until its undo began or, if it runs its course,
 *     the time that it took; 0 if nothing was done, and null if mqlab did not cause it
 * @param role such as {@code controller}, if its node was struck for that
 */
public record FaultRecord(
    String name,
    List<String> nodes,
    String description,
    long startMs,
    long endMs,
    @Nullable String doubt,
    @Nullable Failover failover,
    @Nullable Long writeOutageMs,
    @Nullable Long recoveryMs,
    @Nullable Long inForceMs,
    @Nullable String role) {

  /** How long it lasted. From start to end there is also the time of injecting and undoing it. */
  public long lengthMs() {
    return inForceMs != null ? inForceMs : endMs - startMs;
  }

  public FaultRecord withWriteOutage(@Nullable Long millis) {
    return new FaultRecord(
        name,
        nodes,
        description,
        startMs,
        endMs,
        doubt,
        failover,
        millis,
        recoveryMs,
        inForceMs,
        role);
  }
}
