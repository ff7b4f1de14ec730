package io.mqlab.lab.cluster;

import java.util.Optional;
import java.util.function.BooleanSupplier;

/** What a fault can do to one node's server. Each act says whether it was seen to take effect. */
public interface Node {
  /** What the server is doing. */
  enum State {
    RUNNING,
    PAUSED,
    /** It was asked to end. */
    STOPPED,
    KILLED,
    /** It ended, and mqlab did not end it. */
    CRASHED
  }

  String name();

  State state();

  /** If the server has ever ended by itself, what its log then said. */
  Optional<String> crash();

  boolean kill();

  boolean pause();

  /** Asks the server to end, and kills it if it has not by the time that the wait is given up. */
  boolean stop(BooleanSupplier giveUp);

  /** From its next start on, it runs the release that the run upgrades to, or else the first. */
  void useRelease(boolean upgraded);

  /** Damages a dead server's data, and says how, to follow its name; empty if it had none. */
  Optional<String> damage(Damage damage, long seed);

  /** Wipes the disk of a server that has ended on a damaged one. That end was no crash. */
  void replaceDisk();

  /** Drops what a dead server had written and not synced. */
  void loseUnsyncedWrites();

  /** Until {@link #freeDisk}, the server may end without that counting as a crash. */
  boolean fillDisk();

  /** Kills the server too, since most take a failed disk out of service for good. */
  void freeDisk();

  /** Undoes a stop, a kill, a pause or a crash. */
  void revive();
}
