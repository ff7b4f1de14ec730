package example.nats;

import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.ClusterSpec;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.api.scenario.Topics;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The plug-in: its target's name, what it accepts, and where its server comes from. */
public final class NatsBroker implements Broker {
  static final String STORAGE = "topic.storage";
  static final String MAX_PENDING = "producer.max_pending";
  private static final Map<String, Settings.Form> SETTINGS =
      Map.of(
          STORAGE,
          new Settings.Form("file", "file|memory"),
          MAX_PENDING,
          new Settings.Form("1000", "[1-9][0-9]{0,5}"));

  @Override
  public String name() {
    return "nats";
  }

  @Override
  public boolean consumersSharePartitions() {
    return true;
  }

  /** Whatever the plug-in would ignore is refused. */
  @Override
  public Optional<String> relayObstacle(Scenario scenario) {
    return Optional.empty();
  }

  @Override
  public void validate(Scenario scenario) {
    ClusterSpec cluster = scenario.cluster();
    refuse(cluster.version() != null, "--broker-version. Give --broker-home");
    refuse(scenario.faults().upgrade().isPresent(), "upgrades");
    refuse(cluster.tls() || cluster.controllers() > 0, "--tls or --controllers");
    refuse(cluster.timeouts() == Timeouts.FRANTIC, "frantic time-outs");
    Topics.Created topics = (Topics.Created) scenario.topics();
    boolean spread = topics.count() > 1 || topics.partitions() > 1 || scenario.load().keys() > 0;
    refuse(spread, "--topics, --partitions or --keys, since it uses one stream");
    scenario.settings().matching(SETTINGS);
  }

  @Override
  public Installation install(Scenario scenario, Artifacts artifacts) {
    return artifacts.executable("nats-server", "nats-server", scenario.cluster().home());
  }

  @Override
  public Deployment deploy(Scenario scenario, Installation installation, List<Host> hosts) {
    return new NatsCluster(scenario, scenario.settings().matching(SETTINGS), installation, hosts);
  }

  private static void refuse(boolean asked, String what) {
    if (asked) {
      throw new BadInputException("the plug-in nats has no " + what + ".");
    }
  }
}
