package io.mqlab.api.scenario;

import java.util.Set;

/**
 * What a fault is called, and what it needs. The lab's class for that fault declares it.
 *
 * @param help one line, for the command's help
 * @param fewestNodes below this the fault cannot be formed at all
 * @param usualNodes the size of cluster on which it tests what it is meant to
 */
public record FaultKind(
    String name, String help, Set<Need> needs, Set<Trait> traits, int fewestNodes, int usualNodes) {
  public static final FaultKind EXTERNAL =
      new FaultKind("external", "You cause a failover on your own cluster while mqlab records.");
  public static final FaultKind NONE = new FaultKind("none", "No fault.");

  /** What must be possible, for a fault to be injected. */
  public enum Need {
    KILL,
    PAUSE,
    GRACEFUL_STOP,
    /** Cutting the links between nodes. */
    PARTITION,
    /** Cutting a node's link to the clients. */
    CLIENT_PARTITION,
    PACKET_LOSS,
    RATE_LIMIT,
    DELAY,
    /** The relay, and the broker's ability {@code Requests}. */
    REQUESTS,
    /** Nodes in zones. The fault strikes a whole zone, whichever of its nodes is named. */
    ZONES,
    /** A disk image that loses what was not synced. */
    POWER_CUT,
    /** A file system of the node's own. */
    VOLUME,
    /** Knowing where a node's data is, so as to damage it. */
    DAMAGE,
    KILL_PRODUCER,
    KILL_CONSUMER,
    /** The user's application, of which the fault strikes one instance. */
    APP,
    /** The broker's ability of that name. */
    MEMBERSHIP;

    public boolean onNetwork() {
      return Set.of(PARTITION, CLIENT_PARTITION, PACKET_LOSS, RATE_LIMIT, DELAY, REQUESTS)
          .contains(this);
    }
  }

  /** How a fault is scheduled and judged. */
  public enum Trait {
    /** It proves nothing unless another node takes over. */
    TARGETS_LEADER,
    /** A timeline may not say which nodes it strikes. */
    CHOOSES_TARGET,
    /** Its nodes are lost to the others, so a leader among them should be replaced. */
    REMOVES_NODES,
    /** It takes as long as it takes, and is not held for a time. */
    RUNS_ITS_COURSE,
    /** Its nodes come back on the plan's {@link FaultPlan#upgrade}, if there is one. */
    UPGRADES
  }

  /** One that a single node can suffer. */
  public FaultKind(String name, String help, Need... needs) {
    this(name, help, Set.of(needs), Set.of(), 1, 1);
  }

  public FaultKind withNodes(int fewest, int usual) {
    return new FaultKind(name, help, needs, traits, fewest, usual);
  }

  public FaultKind withTraits(Trait... all) {
    return new FaultKind(name, help, needs, Set.of(all), fewestNodes, usualNodes);
  }

  public boolean needs(Need need) {
    return needs.contains(need);
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** Whether mqlab itself brings it about. */
  public boolean injected() {
    return !equals(EXTERNAL) && !equals(NONE);
  }

  public boolean onNetwork() {
    return needs.stream().anyMatch(Need::onNetwork);
  }

  /** Whether it strikes clients or the user's application, and no node. */
  public boolean strikesClient() {
    return killsClient() || needs(Need.APP) || needs(Need.REQUESTS);
  }

  /** Whether its nodes lose data that they had taken. */
  public boolean losesData() {
    return needs(Need.POWER_CUT) || needs(Need.DAMAGE);
  }

  /** Whether a plan's {@link FaultPlan#targets} choose its node. */
  public boolean canBeAimed() {
    return injected()
        && !strikesClient()
        && !needs(Need.DAMAGE)
        && !needs(Need.MEMBERSHIP)
        && !has(Trait.CHOOSES_TARGET)
        && !has(Trait.UPGRADES);
  }

  /** Whether it kills one of mqlab's own clients. */
  public boolean killsClient() {
    return needs(Need.KILL_PRODUCER) || needs(Need.KILL_CONSUMER);
  }

  @Override
  public String toString() {
    return name;
  }
}
