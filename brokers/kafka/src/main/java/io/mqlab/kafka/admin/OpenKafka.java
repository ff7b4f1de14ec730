package io.mqlab.kafka.admin;

import io.mqlab.api.Address;
import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.app.AppSession;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.kafka.app.KafkaAppSession;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.settings.ClientSettings;
import io.mqlab.kafka.settings.ReplicaAssignment;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;

/** A started cluster for the user's clients. */
public record OpenKafka(Scenario scenario, List<Address> bootstrap, NodeLeaders leaders)
    implements OpenCluster {
  private static final Duration CREATE_TIME = Duration.ofSeconds(60);

  @Override
  public String url() {
    return "kafka://" + servers();
  }

  @Override
  public Map<String, String> variables() {
    return Map.of(
        "KAFKA_BOOTSTRAP_SERVERS", servers(), "SPRING_KAFKA_BOOTSTRAP_SERVERS", servers());
  }

  @Override
  public void create(List<String> topics) {
    Admin admin = Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, servers()));
    try {
      AdminCalls.await(
          admin.createTopics(topics.stream().map(this::topic).toList()).all(), CREATE_TIME);
    } catch (KafkaException e) {
      String message = "the broker would not create a topic: " + ClientErrors.describe(e) + ".";
      throw e instanceof RetriableException
          ? new CannotRunException(message, e)
          : new BadInputException(message, e);
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  @Override
  public Set<String> topics() {
    return leaders.topics();
  }

  @Override
  public Optional<Leaders.View> look(Optional<String> topic) {
    return leaders.lookAtAll(topic);
  }

  @Override
  public AppSession session(String runName) {
    return new KafkaAppSession(ClientSettings.of(scenario, bootstrap, runName), this::topics);
  }

  /** It has the brokers' default shape, as one that a client's first use makes. */
  private NewTopic topic(String name) {
    Map<String, String> config = new HashMap<>(scenario.settings().in(Scope.TOPIC));
    String assignment = config.remove(ReplicaAssignment.KEY);
    int partitions = ((Topics.Created) scenario.topics()).partitions();
    NewTopic topic =
        assignment == null
            ? new NewTopic(name, Optional.empty(), Optional.empty())
            : RunTopics.placed(name, partitions, ReplicaAssignment.parse(assignment));
    return topic.configs(config);
  }

  private String servers() {
    return bootstrap.stream().map(Address::toString).collect(Collectors.joining(","));
  }
}
