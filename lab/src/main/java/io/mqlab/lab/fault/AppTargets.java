package io.mqlab.lab.fault;

import io.mqlab.lab.app.AppInstance;
import io.mqlab.lab.relay.AppLinks;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/** The user's application, as a fault sees it. */
public interface AppTargets {
  List<AppInstance> instances();

  AppLinks links();

  /** Whether messages go in by HTTP, so that its answers stand for commits. */
  boolean takesPosts();

  /** Whether it commits what it reads, and the guarantee forbids it to repeat that. */
  boolean mustNotRepeat();

  /** How many consumers of its input the broker takes to be alive, if it says. */
  OptionalInt readers();

  /** Whether it works on the cluster, and yet none of its processes has been seen to call it. */
  boolean outOfReach();

  /** Meanwhile its results stay in the broker, as they would behind a reader that lags. */
  void withResultsWaiting(Runnable act);

  /** How long an instance has to end after SIGTERM. */
  Duration grace();

  /**
   * Waits until messages that were sent after this time come out. If that takes too long, it ends
   * the load and returns false.
   */
  boolean awaitRecovery(long healedMs);
}
