package io.mqlab.lab.fault;

import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.result.run.Failover;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What the nemesis needs of the run around it. Overlapping faults call it from several threads. */
public interface RunHooks {
  /** The cluster as seen at or after this time; empty until it has been. */
  Optional<Leaders.View> viewSince(long millis);

  /** Each change of leader that was first seen at or after this time, in order. */
  List<Failover> failoversSince(long millis);

  /** Whether the cluster can be seen at all. */
  boolean canSeeLeaders();

  /** How long a fault that waits for a failover goes on after it. */
  Duration afterFailover();

  ClientTargets producers();

  ClientTargets consumers();

  /** The user's application, if the run has one. */
  default Optional<AppTargets> app() {
    return Optional.empty();
  }

  /** Whether the load has ended, or the run is being stopped. */
  boolean over();

  /** Whether mqlab sends the load, so that a fault which outlasts it proves nothing. */
  default boolean hasLoad() {
    return true;
  }

  /** Whether the load is planned to go on until this time. */
  boolean loadLastsUntil(long millis);

  /** Gives clients that are starting or recovering time to get to work, for a fault to strike. */
  default void awaitWork() {}

  /** Lets the load end: it has been held open for the faults. */
  void releaseLoad(long notBeforeMillis);

  void faultStarted(FaultKind kind, List<String> nodes);

  void faultEnded(FaultKind kind, List<String> nodes);

  /** Tells the user of something that has just happened. */
  void announce(String event);

  /** The cluster was not whole again in time. Throwing ends the faults. */
  default void notRecovered(FaultKind kind) {}
}
