package io.mqlab.api.scenario;

import io.mqlab.api.workload.Workload;
import io.mqlab.check.Guarantee;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One run, with every default filled in.
 *
 * @param load in a workload other than the queue, its producers are the workers
 * @param drainTimeout the longest wait, after the load, for each of: answers to the last sends, and
 *     the consumers' drain
 */
public record Scenario(
    Mode mode,
    String name,
    Target target,
    String workload,
    ClusterSpec cluster,
    Topics topics,
    Load load,
    Optional<App> app,
    ClientKind client,
    Optional<ClientRelease> clientRelease,
    FaultPlan faults,
    Guarantee guarantee,
    List<Slo> slos,
    Duration drainTimeout,
    long seed,
    Settings settings) {

  /** Whether the workload is that of producers and consumers. */
  public boolean queues() {
    return workload.equals(Workload.QUEUE);
  }

  public boolean startsCluster() {
    return target instanceof Target.Started;
  }

  /** On a started cluster, how many nodes hold each message, if it has up to three or says so. */
  public int replicas() {
    int usual = Math.min(3, cluster.nodes());
    return topics instanceof Topics.Created created ? created.replicas().orElse(usual) : usual;
  }

  /** Whether the brokers run on the same machine as the clients. */
  public boolean sharesMachine() {
    return startsCluster() && !cluster.hosts().any();
  }

  /** Whether any link has a delay, always or in a fault. */
  public boolean delaysLinks() {
    return cluster.zones().delayed() || faults.needs(FaultKind.Need.DELAY);
  }

  public Scenario withClients(ClientRelease fetched) {
    return with(cluster, Optional.of(fetched), settings);
  }

  public Scenario withSettings(Settings changed) {
    return with(cluster, clientRelease, changed);
  }

  /**
   * With that node's own settings over the brokers' shared ones, to make its configuration from.
   */
  public Scenario onNode(String node) {
    return withSettings(settings.onNode(node));
  }

  /** The scenario as if it started with the release that it upgrades to, if it does. */
  public Optional<Scenario> upgraded() {
    return faults.upgrade().map(release -> with(cluster.of(release), clientRelease, settings));
  }

  private Scenario with(
      ClusterSpec cluster, Optional<ClientRelease> clientRelease, Settings changed) {
    return new Scenario(
        mode,
        name,
        target,
        workload,
        cluster,
        topics,
        load,
        app,
        client,
        clientRelease,
        faults,
        guarantee,
        slos,
        drainTimeout,
        seed,
        changed);
  }
}
