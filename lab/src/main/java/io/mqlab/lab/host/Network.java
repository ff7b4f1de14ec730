package io.mqlab.lab.host;

import io.mqlab.api.scenario.Delay;

/**
 * The nodes' links. Each impairment is a method, so that no network can be without one. Faults may
 * overlap, so a rule lasts until all who asked for it remove it.
 */
public interface Network {
  /** A cut or an impairment that is in force. */
  interface Rule {
    /** False if packets may have found another way, since none was seen to be held up. */
    boolean hadEffect();

    void remove();

    /** Removes it, and says whether it had an effect. */
    default boolean end() {
      boolean hadEffect = hadEffect();
      remove();
      return hadEffect;
    }
  }

  /** Drops packets between nodes silently, in one direction. Clients are not affected. */
  Rule cut(String from, String to);

  /** Whether packets between these nodes are now forwarded or dropped as was asked. */
  boolean isAsPlanned(String from, String to);

  /** Drops this share of a node's packets, at random, in each direction. */
  Rule dropShare(String node, double share);

  /** Lets this much through in each direction, and queues or drops the rest. */
  Rule limitRate(String node, long bytesPerSecond);

  /** Delays all that goes to or from a node. */
  Rule delay(String node, Delay delay);

  /** Clients' packets reach the node, and none of its own reach them. */
  Rule dropAnswers(String node);
}
