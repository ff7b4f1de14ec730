package io.mqlab.rabbitmq;

import static io.mqlab.testsupport.Scenarios.check;
import static io.mqlab.testsupport.Scenarios.flags;
import static io.mqlab.testsupport.Scenarios.inForce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Target;
import io.mqlab.rabbitmq.settings.ServerSettings;
import io.mqlab.rabbitmq.settings.ServerVersion;
import io.mqlab.store.omb.OmbDriver;
import io.mqlab.store.omb.OmbWorkload;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.testsupport.Scenarios;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What RabbitMQ's plug-in makes of scenarios and driver files, with no broker. */
class RabbitScenarioTest {
  private static final String WORKLOAD =
      """
      topics: 3
      partitionsPerTopic: 1
      messageSize: 200
      useRandomizedPayloads: true
      subscriptionsPerTopic: 2
      consumerPerSubscription: 1
      producersPerTopic: 2
      producerRate: 40000
      testDurationMinutes: 7
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          rabbitmq | set: {producer.confirm: true} | Did you mean 'confirms'?
          rabbitmq | set: {queue.x-mesage-ttl: 5} | Did you mean 'x-message-ttl'?
          rabbitmq | set: {queue.message-ttl: 5} | Did you mean 'x-message-ttl'?
          rabbitmq | set: {queue.policy.ha-mod: all} | Did you mean 'policy.ha-mode'?
          rabbitmq | set: {queue.x-queue-type: qourum} | Did you mean 'quorum'?
          rabbitmq | set: {consumer.prefetch: 70000} | from 0 to 65,535
          rabbitmq | set: {producer.persistent: ja} | neither true nor false
          rabbitmq | set: {client.connection.timeout: 0} | wait for ever
          rabbitmq | set: {queue.x-queue-mode: lazy} | is for classic queues
          rabbitmq | set: {queue.durable: false} | only on a classic queue
          rabbitmq | set: {queue.x-overflow: reject-publish-dlx} | on a quorum queue
          rabbitmq | set: {queue.x-dead-letter-exchange: mine} | reads the dead letters
          rabbitmq | set: {queue.x-dead-letter-strategy: at-least-once} | needs queue.x-overflow
          rabbitmq | set: {queue.x-queue-type: classic, queue.policy.ha-mode: exactly} | ha-params
          rabbitmq | set: {queue.x-queue-type: classic, producer.priority: 5} | x-max-priority
          rabbitmq | set: {queue.x-queue-type: stream, consumer.auto-ack: true} | on a stream
          rabbitmq | set: {consumer.auto-ack: true, consumer.prefetch: 5} | has no effect
          rabbitmq | set: {consumer.ack-every: 301} | above consumer.prefetch
          rabbitmq | set: {producer.connections: 2} | above the 1 producer
          rabbitmq | set: {consumer.nodes: n2} | the nodes are n1
          rabbitmq | partitions: 2; set: {queue.exchange-type: fanout} | --partitions 1
          rabbitmq | partitions: 2; set: {producer.routing-key: orders} | must hold {partition}
          rabbitmq | set: {broker.listeners.tcp.2: 5672} | cannot be set
          rabbitmq | set: {client.username: me} | is for a cluster's URL
          rabbitmq | controllers: 1 | no controllers
          rabbitmq | fault: membership; set: {queue.x-queue-type: classic} | needs quorum queues
          amqp://a.invalid | topic: q; set: {consumer.auto-ack: true} | others' messages
          amqp://a.invalid | topic: q; set: {consumer.ack-every: 2} | others' messages
          amqp://a.invalid | topic: q; groups: 2 | serves one group
          amqp://a.invalid | topic: q; producers: 0; messages: 5 | only what it has sent
          amqp://a.invalid | set: {queue.policy.max-length: 5} | --management-url
          amqp://a.invalid | set: {client.ssl.trust.store: ca.pem} | Write amqps://
          amqp://a.invalid | management-url: a.invalid:15672 | not of the form
          amqps://a.invalid | management-url: http://a.invalid | in the clear
          amqps://a.invalid | set: {client.ssl.trust.store: none.pem} | there is no file
          amqp://a.invalid/shop/eu | rate: 1 | %2F
          amqp://a.invalid?heartbeat=5 | rate: 1 | no query
          amqp://a.invalid:port | rate: 1 | not of the form
          amqp://me:100%@a.invalid | rate: 1 | %25
          """)
  void whatCannotBeHonouredIsRefused(String target, String lines, String complaint) {
    assertThatThrownBy(() -> check(read("target: " + target + "\n" + lines.replace("; ", "\n"))))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(complaint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          4.0.5  | replicas: 3; set: {queue.x-queue-type: classic} | removed in 4.0
          3.12.0 | set: {queue.x-queue-type: classic, queue.x-queue-mode: lazy} | no effect since
          3.10.8 | set: {queue.x-max-in-memory-length: 5} | no effect since
          3.13.7 | set: {producer.priority: 5} | from RabbitMQ 4.0 on
          3.10.8 | set: {queue.x-consumer-timeout: 1m} | needs RabbitMQ 3.12
          4.3.0  | set: {broker.cluster_partition_handling: autoheal} | no effect since
          3.9.29 | rate: 1 | 3.10 or later
          """)
  void whatTheReleaseWouldIgnoreCannotRun(String version, String lines, String complaint) {
    assertThatThrownBy(() -> install(version, lines))
        .isInstanceOf(CannotRunException.class)
        .hasMessageContaining(complaint)
        .hasMessageContaining(version);
  }

  @Test
  void theBrokersSettingsAreHeldToTheReleasesOwnSchema() throws IOException {
    assertThat(install("3.11.2", "set: {broker.auth_mechanisms.1: PLAIN}").version())
        .isEqualTo("3.11.2");
    assertThatThrownBy(() -> install("3.11.2", "set: {broker.cluster_partition_handeling: ignore}"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("Did you mean 'cluster_partition_handling'?");
  }

  @Test
  void anApplicationsFileMayHoldOtherThingsButNoTypos() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("app.properties"),
            "server.port=80\nspring.rabbitmq.host=x\nspring.rabbitmq.virtual-host=shop\n");
    ScenarioDraft draft = read("target: amqp://a.invalid\nconfig: app.properties");
    assertThatCode(() -> check(draft)).doesNotThrowAnyException();

    Files.writeString(file, "rabbitmq.usernam=me\n");
    assertThatThrownBy(() -> check(draft)).hasMessageContaining("app.properties:1", "'username'?");
  }

  /** Lines are parted by semicolons. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rabbitmq | spring.rabbitmq.host=h;spring.rabbitmq.password=${UNSET} | producer.confirms=false producer.mandatory=false consumer.prefetch=250
          rabbitmq | spring.rabbitmq.publisherConfirmType=CORRELATED;spring.rabbitmq.publisher-returns=true;spring.rabbitmq.requested-heartbeat=1m | producer.confirms=true producer.mandatory=true client.connection.heartbeat=60
          rabbitmq | spring.rabbitmq.listener.type=direct;spring.rabbitmq.listener.direct.acknowledge-mode=none;spring.rabbitmq.listener.simple.prefetch=1 | consumer.auto-ack=true consumer.prefetch=250
          amqp://h | spring.rabbitmq.addresses=amqps://app:pw@a:5671/shop,b | client.ssl.enabled=true client.username=app client.password=pw client.virtual.host=shop
          amqp://h | spring.rabbitmq.ssl.bundle=b;spring.ssl.bundle.jks.b.truststore.password=pw | client.ssl.enabled=true client.ssl.trust.store.password=pw
          """)
  void aFileMeansWhatItsOwnClientMakesOfIt(String target, String lines, String expected)
      throws IOException {
    assertThat(inForce(resolve(target, lines))).contains(expected.split(" "));
  }

  @Test
  void aDriverFileNamesTheClusterAndTheSettings() throws IOException {
    String driver =
        """
        name: Ours
        driverClass: io.openmessaging.benchmark.driver.rabbitmq.RabbitMqBenchmarkDriver
        amqpUris:
          - amqp://me:word@a.invalid/shop
          - amqp://me:word@b.invalid:5673/shop
        messagePersistence: false
        queueType: CLASSIC
        """;
    Scenario scenario =
        check(
            OmbWorkload.read(
                Files.writeString(folder.resolve("w.yaml"), WORKLOAD),
                OmbDriver.read(
                    Files.writeString(folder.resolve("d.yaml"), driver), List.of(Scenarios.BROKER)),
                ScenarioDraft.EMPTY,
                Map.of(),
                note -> {}));

    assertThat(scenario.target())
        .isEqualTo(new Target.Running("amqp", "me:word", "a.invalid,b.invalid:5673/shop"));
    assertThat(scenario.settings().in(Scope.TOPIC)).isEqualTo(Map.of("x-queue-type", "classic"));
    assertThat(scenario.settings().in(Scope.PRODUCER)).isEqualTo(Map.of("persistent", "false"));
    assertThat(scenario.settings().in(Scope.CONSUMER)).isEqualTo(Map.of("auto-ack", "true"));
  }

  @ParameterizedTest
  @CsvSource({
    "queue.durable: false, transient_nonexcl_queues",
    "queue.x-queue-master-locator: random, queue_master_locator",
    "queue.policy.queue-master-locator: random, queue_master_locator"
  })
  void whatRabbitMq43DeniesIsRefusedUnlessItIsPermitted(String setting, String feature)
      throws IOException {
    String lines = "set:;   queue.x-queue-type: classic;   " + setting;
    String permit = "broker.deprecated_features.permit." + feature;

    assertThatThrownBy(() -> install("4.3.6", lines))
        .hasMessageContaining("denies")
        .hasMessageContaining(permit);
    assertThat(install("4.2.0", lines).version()).isEqualTo("4.2.0");
    assertThat(install("4.3.6", lines + ";   " + permit + ": true").version()).isEqualTo("4.3.6");
  }

  @ParameterizedTest
  @CsvSource({"4.3.6, short, 4000", "4.3.6, stock,", "4.2.0, short,"})
  void theWaitForALostConsumerIsShortenedWhereThereIsOne(
      String version, String timeouts, String millis) throws IOException {
    Scenario scenario = check(read("target: rabbitmq\ntimeouts: " + timeouts));

    assertThat(
            new ServerSettings(scenario, ServerVersion.of(version))
                .inForce()
                .get("consumer_disconnected_timeout"))
        .isEqualTo(millis);
  }

  /** Against folders that are laid out as a release is. Nothing in them is run. */
  private Installation install(String version, String lines) throws IOException {
    Path home = folder.resolve(version);
    Files.writeString(
        Files.createDirectories(home.resolve("plugins/rabbit-" + version + "/priv/schema"))
            .resolve("rabbit.schema"),
        """
        {mapping, "cluster_partition_handling", "rabbit.x", []}.
        {mapping, "deprecated_features.permit.$name", "rabbit.z", []}.
        {mapping, "auth_mechanisms.$name", "rabbit.y", []}.
        """);
    Files.writeString(
        Files.createDirectories(home.resolve("erlang/erts-1/bin")).resolve("erlexec"), "");
    Scenario scenario =
        check(read("target: rabbitmq\nbroker-home: " + version + "\n" + lines.replace("; ", "\n")));
    return Scenarios.BROKER.install(scenario, new BareMachine());
  }

  private ScenarioDraft read(String text) throws IOException {
    return Scenarios.read(folder, "mode: bench\n" + text);
  }

  private ResolvedScenario resolve(String target, String lines) throws IOException {
    Path file = Files.writeString(folder.resolve("app.conf"), lines.replace(';', '\n'));
    return Scenarios.resolve(
        flags("--mode=verify", "--target=" + target, "--config=" + file), Map.of());
  }

  /** A machine that has no RabbitMQ and no Erlang of its own. */
  private static final class BareMachine implements Artifacts {
    @Override
    public List<Path> classPath(List<String> coordinates) {
      return List.of();
    }

    @Override
    public List<String> quickStart(List<Path> jars) {
      return List.of();
    }

    @Override
    public Optional<Path> program(String name) {
      return Optional.empty();
    }

    @Override
    public Optional<Path> unpackedPackages(List<String> names) {
      return Optional.empty();
    }
  }
}
