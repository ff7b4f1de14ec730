package io.mqlab.cli.support;

import static io.mqlab.cli.support.Scenarios.value;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.mqlab.api.Clock;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.scenario.Mode;
import io.mqlab.lab.cluster.Server;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A real one-node RabbitMQ on loopback, which stands for a cluster that the user runs. */
public final class TestRabbit implements AutoCloseable {
  /** Names a RabbitMQ to test in place of the machine's own, as {@code --broker-home} does. */
  public static final String HOME_VARIABLE = "MQLAB_TEST_RABBITMQ_HOME";

  private static final String USER = "mqlab";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static TestRabbit shared;

  private final Host host;
  private final LoopbackCluster cluster;
  private final String password;

  private final Map<String, String> environment = new HashMap<>();
  private Connection connection;

  /**
   * Starts a node with a plain listener and one for TLS.
   *
   * @param settings those of {@code rabbitmq.conf}, and {@code management-plugin}
   */
  public TestRabbit(Map<String, String> settings) throws IOException {
    this(settings, System.getenv(HOME_VARIABLE));
  }

  private TestRabbit(Map<String, String> settings, String home) throws IOException {
    ScenarioDraft draft =
        ScenarioDraft.EMPTY
            .with(Option.MODE, value(Mode.BENCH.toString()))
            .with(Option.TARGET, value("rabbitmq"))
            .with(Option.TLS, value("true"));
    if (home != null) {
      draft = draft.with(Option.BROKER_HOME, value(home));
    }
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      draft = draft.withSetting("broker." + setting.getKey(), value(setting.getValue()));
    }
    cluster =
        new LoopbackCluster(
            draft,
            List.of("n1"),
            (on, plan) -> {
              environment.putAll(plan.environment());
              return plan;
            });
    host = cluster.hosts().get(0);
    String conf = Files.readString(host.directory().resolve("rabbitmq.conf"));
    password = conf.replaceFirst("(?s).*default_pass = (\\w+).*", "$1");
    host.write(
        "rabbitmq.conf", conf.replace("listeners.tcp = none", "listeners.tcp.1 = " + address()));
    cluster.start();
  }

  /** For a benchmark: prints the URL of a node with no plug-ins, and keeps it until killed. */
  public static void main(String[] home) throws IOException {
    try (TestRabbit rabbit = new TestRabbit(Map.of(), home.length == 0 ? null : home[0])) {
      System.out.println(rabbit.url());
      Clock.SYSTEM.after(Duration.ofHours(12)).sleep();
    }
  }

  /** One node, with the management API, for all tests that need nothing special. */
  public static synchronized TestRabbit shared() {
    if (shared == null) {
      try {
        shared =
            new TestRabbit(
                Map.of("management-plugin", "true", "collect_statistics_interval", "500"));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  public String version() {
    return cluster.version();
  }

  public String address() {
    return host.endpoint(5672).toString();
  }

  public int tlsPort() {
    return host.port(5671);
  }

  /** The node's self-signed certificate, which names 127.0.0.1 alone. */
  public Path certificate() {
    return host.directory().resolve("node.pem");
  }

  /** With the name and password of an administrator. */
  public String url() {
    return "amqp://" + USER + ":" + password + "@" + address();
  }

  public String managementUrl() {
    return "http://" + host.endpoint(15672);
  }

  /** The node's own, with which its command-line tools find it. */
  public Map<String, String> environment() {
    return environment;
  }

  public Server node() {
    return cluster.node(0);
  }

  /** A new channel in the default virtual host. */
  public synchronized Channel channel() throws Exception {
    if (connection == null || !connection.isOpen()) {
      ConnectionFactory factory = new ConnectionFactory();
      factory.setUri(url());
      factory.setAutomaticRecoveryEnabled(false);
      connection = factory.newConnection();
    }
    return connection.createChannel();
  }

  /** Makes a durable queue with a new name, and returns the name. */
  public String createQueue(Map<String, Object> arguments) throws Exception {
    try (Channel channel = channel()) {
      return channel
          .queueDeclare("users-" + UUID.randomUUID(), true, false, false, arguments)
          .getQueue();
    }
  }

  /** Calls the management API, at a path below {@code /api/}. The body may be null. */
  public JsonNode api(String method, String path, Map<String, ?> body) throws Exception {
    String login = Base64.getEncoder().encodeToString((USER + ":" + password).getBytes(UTF_8));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(managementUrl() + "/api/" + path))
            .version(HttpClient.Version.HTTP_1_1)
            .timeout(Duration.ofSeconds(30))
            .header("Authorization", "Basic " + login)
            .header("Content-Type", "application/json")
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
            .build();
    HttpResponse<String> response =
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() >= 300) {
      throw new IOException(
          method + " " + path + ": " + response.statusCode() + " " + response.body());
    }
    return JSON.readTree(response.body());
  }

  /** The names of all queues, exchanges and policies. */
  public List<String> names() throws Exception {
    List<String> names = new ArrayList<>();
    for (String kind : List.of("queues", "exchanges", "policies")) {
      api("GET", kind, null).forEach(item -> names.add(item.path("name").asText()));
    }
    return names;
  }

  @Override
  public void close() {
    cluster.close();
  }
}
