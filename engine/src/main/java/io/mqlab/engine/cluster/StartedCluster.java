package io.mqlab.engine.cluster;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.broker.Membership;
import io.mqlab.api.broker.Requests;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.Teardown;
import io.mqlab.lab.Commands;
import io.mqlab.lab.cluster.Cluster;
import io.mqlab.lab.cluster.Lab;
import io.mqlab.lab.cluster.ServerPlan;
import io.mqlab.lab.fault.FaultTargets;
import io.mqlab.lab.relay.RelayNetwork;
import io.mqlab.result.run.Progress;
import io.mqlab.store.scenario.ResolvedScenario;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A cluster that mqlab has started, with all its nodes serving. */
public record StartedCluster(Lab lab, Deployment deployment, Cluster cluster, Releases releases) {
  private static final Duration WHOLE_TIME = Duration.ofMinutes(2);

  public static StartedCluster start(
      ResolvedScenario resolved,
      Releases releases,
      Lab lab,
      Path logs,
      Progress.Listener progress,
      BooleanSupplier interrupted) {
    Broker broker = resolved.broker();
    Scenario scenario = resolved.scenario();
    Deployment deployment = broker.deploy(scenario, releases.first(), List.copyOf(lab.hosts()));
    if (scenario.faults().needs(FaultKind.Need.DAMAGE) && !canBeDamaged(deployment, scenario)) {
      throw new BadInputException(
          "the plug-in %s does not say where a node's data is, so mqlab cannot damage it."
              .formatted(broker.name()));
    }
    progress.phase("Starting the cluster");
    progress.note(
        "Starting %s of %s %s %s"
            .formatted(
                Words.count(scenario.cluster().nodeNames().size(), "node"),
                broker.name(),
                releases.first().version(),
                lab.place()));
    Installation upgrade = releases.upgrade();
    boolean stoppable = scenario.faults().needs(FaultKind.Need.GRACEFUL_STOP);
    List<ServerPlan> plans = new ArrayList<>();
    for (NodePlan plan : deployment.nodes()) {
      plans.add(
          scenario.cluster().nodeNames().contains(plan.name())
              ? new ServerPlan(
                  plan,
                  upgrade == null ? plan : deployment.upgraded(plan, upgrade),
                  stoppable,
                  deployment.data(plan.name()).orElse(null))
              : new ServerPlan(plan));
    }
    Cluster cluster = new Cluster(plans, deployment::ready, lab, logs, Clock.SYSTEM);
    try {
      cluster.start(interrupted);
      return new StartedCluster(lab, deployment, cluster, releases);
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  /** The names of the nodes, and then of the services. */
  public static List<String> hostNames(ResolvedScenario resolved) {
    return Commands.join(
        resolved.scenario().cluster().nodeNames(), resolved.broker().serviceNames());
  }

  /**
   * Has the relay, if there is one, tell apart the requests of clients that connect from now on.
   */
  public void readRequests(Broker broker) {
    if (lab.network().orElse(null) instanceof RelayNetwork relay) {
      broker.ability(Requests.class).ifPresent(relay::read);
    }
  }

  /** Makes the topics, and returns once the user's clients can use them. */
  public OpenCluster open(
      List<String> topics, Teardown teardown, Path logs, BooleanSupplier interrupted) {
    OpenCluster open = deployment.open();
    teardown.add(open::close);
    if (!topics.isEmpty()) {
      open.create(topics);
    }
    BooleanSupplier usable =
        () -> {
          Optional<String> obstacle =
              interrupted.getAsBoolean()
                  ? Optional.of("stopped before the cluster was up.")
                  : firstCrash();
          if (obstacle.isPresent()) {
            throw new CannotRunException(obstacle.get());
          }
          return open.topics().containsAll(topics)
              && open.look(topics.stream().findFirst()).filter(Leaders.View::whole).isPresent();
        };
    if (!Clock.SYSTEM.after(WHOLE_TIME).await(Duration.ofMillis(200), usable)) {
      throw new CannotRunException(
          "the cluster started, but was not whole after %s. See %s."
              .formatted(Words.seconds(WHOLE_TIME.toMillis()), logs));
    }
    return open;
  }

  /** Faults may strike all but the services. */
  public FaultTargets targets(ResolvedScenario resolved, Optional<Membership> membership) {
    Scenario scenario = resolved.scenario();
    return new FaultTargets(
        cluster.nodes().stream()
            .filter(node -> scenario.cluster().nodeNames().contains(node.name()))
            .toList(),
        scenario.cluster().brokerNames(),
        resolved.broker().serviceNames(),
        scenario.cluster().zones(),
        lab.network(),
        membership,
        new DeployedServers(
            deployment,
            releases,
            resolved.broker().roles(scenario),
            canBeDamaged(deployment, scenario)));
  }

  private static boolean canBeDamaged(Deployment deployment, Scenario scenario) {
    return scenario.cluster().nodeNames().stream().allMatch(it -> deployment.data(it).isPresent());
  }

  /** Of a node that has ended by itself, if any has. */
  public Optional<String> firstCrash() {
    return cluster.nodes().stream()
        .flatMap(
            node -> node.crash().map(why -> node.name() + " stopped by itself: " + why).stream())
        .findFirst();
  }

  public Map<String, String> environment() {
    Map<String, String> facts = new LinkedHashMap<>(deployment.environment());
    Installation upgrade = releases.upgrade();
    if (upgrade != null) {
      facts.put("upgraded to", upgrade.version());
    }
    facts.putAll(lab.environment());
    return facts;
  }
}
