package io.mqlab.cli.doctor;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.Repeating;
import io.mqlab.cli.support.TestRabbit;
import io.mqlab.result.study.DoctorResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The doctor on a real RabbitMQ, with applications that are well and badly written. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Isolated
class RabbitDoctorIT {
  private static final Set<String> OF_THE_MACHINE = Set.of("load-per-core", "disk-alarm");
  private static final String HOSTILE = "ranked <script>'$(id)'";
  private static final byte[] BODY = "private-body ".repeat(40).getBytes(UTF_8);

  private final TestRabbit rabbit = TestRabbit.shared();
  private final List<Connection> connections = new ArrayList<>();

  @TempDir Path folder;

  /** The broker is shared, and other tests leave their queues in it. */
  @BeforeEach
  void emptyTheBroker() throws Exception {
    try (Channel channel = rabbit.channel()) {
      for (JsonNode queue : rabbit.api("GET", "queues/%2F?columns=name,exclusive", null)) {
        if (!queue.path("exclusive").asBoolean()) {
          channel.queueDelete(queue.path("name").asText());
        }
      }
    }
  }

  @AfterEach
  void removeTheApplications() throws Exception {
    connections.forEach(Connection::abort);
    emptyTheBroker();
  }

  @Test
  @Order(1)
  void aHealthyBusyBrokerGetsNoWarning() throws Exception {
    DoctorResult result;
    try (Repeating apps = new Repeating()) {
      Connection out = connect("publisher");
      Connection in = connect("consumer");
      for (String type : List.of("classic", "quorum")) {
        Channel reading = in.createChannel();
        declare(reading, type, Map.of("x-queue-type", type, "x-max-length", 1_000_000));
        reading.basicQos(300);
        reading.basicConsume(
            type,
            false,
            (tag, it) -> reading.basicAck(it.getEnvelope().getDeliveryTag(), false),
            tag -> {});
        Channel writing = out.createChannel();
        writing.confirmSelect();
        apps.every(
            20,
            n -> {
              publish(writing, type, 20);
              writing.waitForConfirmsOrDie(30_000);
            });
      }
      result =
          doctor(rabbit.url(), "--duration 6s --management-url " + rabbit.managementUrl())
              .exits(0)
              .runFolder()
              .read(DoctorResult.class);
    }

    assertThat(result.findings())
        .filteredOn(it -> !OF_THE_MACHINE.contains(it.rule()))
        .allMatch(it -> it.severity() == INFO);
    assertThat(result.checked())
        .contains(
            "long-queue", "growing-queue", "unacked-pile", "no-confirms", "memory", "connections");
    assertThat(result.notChecked()).extracting(NotChecked::rule).contains("cpu");
    assertThat(result.heatMaps().get(0).rows().get(0).total()).isPositive();
  }

  @Test
  @Order(2)
  void namesWhatIsPlantedAndChangesNothing() throws Exception {
    Connection app = connect("careless");
    Channel channel = app.createChannel();
    declare(channel, "forgotten", Map.of());
    declare(channel, "swelling", Map.of());
    declare(channel, "hoarded", Map.of());
    declare(channel, "automatic", Map.of());
    declare(channel, "bulky", Map.of());
    declare(channel, "sleepy", Map.of("x-queue-mode", "lazy", "x-max-length", 10));
    declare(channel, HOSTILE, Map.of("x-max-priority", 20));
    channel.queueDeclare("fleeting", false, false, false, null);
    String unnamed = channel.queueDeclare("", true, false, false, null).getQueue();
    for (int n = 0; n < 10_000; n++) {
      channel.basicPublish("", "forgotten", null, new byte[1]);
    }
    publish(channel, "hoarded", 1100);
    channel.basicPublish("", "bulky", MessageProperties.PERSISTENT_BASIC, new byte[2 << 20]);
    app.createChannel().basicConsume("hoarded", false, (tag, it) -> {}, tag -> {});
    Channel automatic = app.createChannel();
    automatic.basicQos(25);
    automatic.basicConsume("automatic", true, (tag, it) -> {}, tag -> {});
    awaitStatistic("forgotten", "messages_ready", 10_000);
    awaitStatistic("hoarded", "messages_unacknowledged", 1100);
    awaitStatistic("bulky", "messages", 1);
    List<String> before = rabbit.names();

    Mqlab.Ended run;
    try (Repeating apps = new Repeating()) {
      apps.every(50, n -> publish(channel, "swelling", 30));
      apps.every(10, n -> app.createChannel().close());
      run =
          doctor(
                  rabbit.url(),
                  "--duration 7s --fail-on warning --management-url " + rabbit.managementUrl())
              .exits(1);
    }

    DoctorResult result = run.runFolder().read(DoctorResult.class);
    Map.ofEntries(
            Map.entry("long-queue", "forgotten has 10,000 messages ready"),
            Map.entry("growing-queue", "swelling grew"),
            Map.entry("unbounded-queue", "forgotten"),
            Map.entry("lazy-mode", "sleepy"),
            Map.entry("many-priorities", HOSTILE),
            Map.entry("abandoned-queue", unnamed),
            Map.entry("large-messages", "bulky"),
            Map.entry("unlimited-prefetch", "hoarded"),
            Map.entry("unacked-pile", "hoarded had at least 1,100"),
            Map.entry("void-prefetch", "automatic is read with auto-ack and a prefetch of 25"),
            Map.entry("auto-ack", "automatic"),
            Map.entry("no-confirms", "careless"),
            Map.entry("shared-connection", "careless"),
            Map.entry("channel-churn", "open channels"),
            Map.entry("transient-queue", "fleeting"),
            Map.entry("transient-messages", "forgotten"))
        .forEach(
            (rule, evidence) ->
                assertThat(result.findings())
                    .as(run.out())
                    .anyMatch(it -> it.rule().equals(rule) && it.evidence().contains(evidence)));
    assertThat(result.clear())
        .contains(
            "memory-alarm", "mirrored-queue", "connection-churn", "low-prefetch", "hot-queue");
    assertThat(Mqlab.read(run.runFolder().path().resolve("report.html")))
        .contains("Messages in each queue, by node")
        .doesNotContain(HOSTILE, "private-body", rabbit.url());
    assertThat(rabbit.names()).containsExactlyInAnyOrderElementsOf(before);
    assertThat(channel.messageCount("forgotten")).isEqualTo(10_000);
    assertThat(channel.basicGet("forgotten", true).getEnvelope().isRedeliver()).isFalse();
  }

  @Test
  @Order(3)
  void whatItMayNotSeeIsNotChecked() throws Exception {
    rabbit.api("PUT", "users/nurse", Map.of("password", "night-shift", "tags", "management"));
    DoctorResult limited =
        doctor(
                "amqp://nurse:night-shift@" + rabbit.address(),
                "--duration 1s --management-url " + rabbit.managementUrl())
            .exits(3)
            .runFolder()
            .read(DoctorResult.class);
    DoctorResult blind =
        doctor(rabbit.url(), "--duration 1s").exits(3).runFolder().read(DoctorResult.class);

    assertThat(limited.clear()).isEmpty();
    assertThat(limited.notChecked())
        .anyMatch(it -> it.rule().equals("memory-alarm") && it.reason().contains("monitoring"));
    assertThat(blind.checked()).isEmpty();
    assertThat(blind.notChecked()).anyMatch(it -> it.reason().contains("--management-url"));
  }

  private Mqlab.Ended doctor(String url, String options) throws IOException {
    return new Mqlab(Files.createTempDirectory(folder, "visit"))
        .run("doctor " + url + " " + options);
  }

  private Connection connect(String name) throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(rabbit.url());
    Connection connection = factory.newConnection(name);
    connections.add(connection);
    return connection;
  }

  private static void declare(Channel channel, String queue, Map<String, Object> arguments)
      throws IOException {
    channel.queueDeclare(queue, true, false, false, arguments);
  }

  private static void publish(Channel channel, String queue, int messages) throws IOException {
    for (int n = 0; n < messages; n++) {
      channel.basicPublish("", queue, MessageProperties.PERSISTENT_BASIC, BODY);
    }
  }

  private void awaitStatistic(String queue, String field, int value) throws Exception {
    Deadline deadline = Clock.SYSTEM.after(Duration.ofSeconds(60));
    while (rabbit.api("GET", "queues/%2F/" + queue, null).path(field).asInt() != value) {
      assertThat(deadline.passed()).as("%s of %s is late", field, queue).isFalse();
      deadline.atMost(Duration.ofMillis(300)).sleep();
    }
  }
}
