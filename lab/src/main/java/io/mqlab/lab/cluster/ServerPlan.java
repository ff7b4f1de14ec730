package io.mqlab.lab.cluster;

import io.mqlab.api.deploy.NodePlan;

/**
 * How a node's server is run, over the whole of a run.
 *
 * @param upgraded what {@link Node#upgrade} moves it to
 * @param stoppable whether {@link Node#stop} reaches it; it then keeps clear of the terminal in
 *     another way
 */
public record ServerPlan(NodePlan first, NodePlan upgraded, boolean stoppable) {
  /** One that no fault stops or upgrades. */
  public ServerPlan(NodePlan plan) {
    this(plan, plan, false);
  }

  public String name() {
    return first.name();
  }
}
