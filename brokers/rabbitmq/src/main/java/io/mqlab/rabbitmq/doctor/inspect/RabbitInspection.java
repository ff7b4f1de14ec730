package io.mqlab.rabbitmq.doctor.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.Inspection;
import io.mqlab.ability.doctor.Polling;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import io.mqlab.rabbitmq.admin.JsonGauges;
import io.mqlab.rabbitmq.admin.ManagementAdmin;
import io.mqlab.rabbitmq.admin.ManagementApi;
import io.mqlab.rabbitmq.client.ClientErrors;
import io.mqlab.rabbitmq.client.Connector;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Watches a cluster through GET requests to its management API. */
public final class RabbitInspection implements Inspection {
  private static final Duration ANSWER_TIME = Duration.ofSeconds(10);
  private static final String NO_API =
      "There is no management API to ask. Enable the plug-in rabbitmq_management, and give"
          + " --management-url http://HOST:15672.";

  private final Function<Snapshot, Diagnosis> rules;
  private final Polling<ApiListing> polling;
  private Optional<ManagementApi> api = Optional.empty();
  private String whyNoApi = NO_API;
  private String whyNoReadings = NO_API;
  private boolean monitoring;
  private final Optional<String> versionOverAmqp;

  public RabbitInspection(Doctor.Request request, Function<Snapshot, Diagnosis> rules) {
    this.rules = rules;
    ClientSettings settings = new ClientSettings(request.scenario());
    ClusterAccess access = ClusterAccess.of(request.target(), settings);
    String url = request.scenario().cluster().managementUrl();
    if (url != null) {
      logIn(new ManagementApi(url, access, settings));
    }
    versionOverAmqp =
        api.isPresent() ? Optional.empty() : Optional.of(versionOverAmqp(access, settings));
    polling = new Polling<>(Clock.SYSTEM, request.duration(), this::list);
  }

  private void logIn(ManagementApi offered) {
    try {
      JsonNode tags = offered.whoAmI().path("tags");
      monitoring =
          tags.valueStream().anyMatch(tag -> tag.asText().matches("monitoring|administrator"));
      api = Optional.of(offered);
    } catch (IOException e) {
      whyNoApi =
          "The management API at " + offered + " could not be used: " + Causes.rootMessage(e) + ".";
    }
  }

  private ApiListing list() {
    return api.map(it -> ApiListing.take(path -> get(it, path), Clock.SYSTEM))
        .orElseGet(() -> ApiListing.missing(whyNoApi));
  }

  /** Tells a cluster that shows nothing from one that is not there. It opens no channel. */
  private static String versionOverAmqp(ClusterAccess access, ClientSettings settings) {
    Deadline deadline = Clock.SYSTEM.after(Duration.ofSeconds(5));
    List<String> failures = new ArrayList<>();
    try (Connector connector = new Connector(access, settings, "mqlab")) {
      for (ClusterAccess.Endpoint node : access.nodes()) {
        try {
          return connector.open(node, "doctor").version().text();
        } catch (IOException e) {
          failures.add(node.name() + " (" + ClientErrors.describe(e) + ")");
        }
        if (deadline.passed()) {
          break;
        }
      }
    }
    throw new CannotRunException("cannot connect to RabbitMQ at " + Words.list(failures) + ".");
  }

  private static JsonNode get(ManagementApi api, String path) throws IOException {
    try {
      return api.get(path, ANSWER_TIME);
    } catch (IOException e) {
      throw new IOException(
          "The management API did not give /api/%s: %s."
              .formatted(path.replaceFirst("\\?.*", ""), Causes.rootMessage(e)),
          e);
    }
  }

  @Override
  public Map<String, Double> poll() {
    polling.takeIfDue();
    JsonGauges gauges = new JsonGauges();
    api.ifPresent(it -> read(it, gauges));
    return gauges.all;
  }

  private void read(ManagementApi from, JsonGauges gauges) {
    // Any other user is given the totals of a part of the cluster.
    String whole = monitoring ? JsonGauges.CLUSTER : "visible to the user";
    JsonNode overview = from.find("overview");
    gauges.put(Gauge.CONNECTIONS.of(whole), overview.at("/object_totals/connections"));
    gauges.put(Gauge.CHANNELS.of(whole), overview.at("/object_totals/channels"));
    gauges.put(Gauge.QUEUES.of(whole), overview.at("/object_totals/queues"));
    gauges.put(Gauge.READY.of(whole), overview.at("/queue_totals/messages_ready"));
    gauges.put(
        Gauge.UNACKNOWLEDGED.of(whole), overview.at("/queue_totals/messages_unacknowledged"));
    gauges.put(Gauge.MESSAGES_IN.of(whole), overview.at("/message_stats/publish_details/rate"));
    if (monitoring) {
      from.find("nodes").forEach(node -> ManagementAdmin.readNode(node, gauges));
    }
  }

  @Override
  public Diagnosis diagnose() {
    Snapshot cluster = new Snapshot(polling.finish(), polling.seconds(), monitoring);
    whyNoReadings = cluster.whyNoReadings();
    Diagnosis found = rules.apply(cluster);
    return versionOverAmqp.map(it -> found.withFact("RabbitMQ", () -> it)).orElse(found);
  }

  @Override
  public String whyMissing(Gauge gauge) {
    return switch (gauge) {
      case MACHINE_CPU -> "RabbitMQ's management API does not report CPU time.";
      case DISK_SHARE ->
          "RabbitMQ reports free space, which disk-alarm checks, and not the disk's size.";
      default -> whyNoReadings;
    };
  }

  @Override
  public void close() {}
}
