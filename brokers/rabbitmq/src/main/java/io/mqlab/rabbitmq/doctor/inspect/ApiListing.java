package io.mqlab.rabbitmq.doctor.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The management API's lists at one moment, with only the columns that rules read. */
public record ApiListing(Observed<JsonNode> overview, Map<Kind, Observed<List<JsonNode>>> lists) {
  private static final int PAGE = 500;
  private static final Duration LIST_TIME = Duration.ofSeconds(15);

  /** All that the doctor can do to a cluster. An exception's message is a reason, as a sentence. */
  @FunctionalInterface
  public interface Source {
    JsonNode get(String path) throws IOException;
  }

  /** A list, the fields that tell its items apart, and the others. */
  public enum Kind {
    NODES(
        false,
        "name",
        "running,uptime,processors,partitions,being_drained,mem_alarm,mem_used,mem_limit,disk_free_alarm,disk_free,disk_free_limit"),
    QUEUES(
        true,
        "vhost,name",
        "type,node,leader,durable,auto_delete,exclusive,arguments,effective_policy_definition,consumers,messages,messages_ready,messages_unacknowledged,messages_persistent,message_bytes,message_stats"),
    CONNECTIONS(
        true,
        "name",
        "protocol,state,ssl,recv_oct,recv_oct_details,client_properties.connection_name"),
    CHANNELS(
        true,
        "name",
        "connection_details.name,confirm,transactional,consumer_count,prefetch_count,global_prefetch_count,message_stats"),
    CONSUMERS(
        false,
        "channel_details.name,consumer_tag",
        "queue,ack_required,prefetch_count,active,channel_details.connection_name");

    private final boolean paged;
    private final String key;
    private final String columns;

    Kind(boolean paged, String key, String columns) {
      this.paged = paged;
      this.key = key;
      this.columns = columns;
    }

    List<String> keyOf(JsonNode item) {
      return Stream.of(key.split(",")).map(field -> WatchedItem.at(item, field).asText()).toList();
    }
  }

  public static ApiListing take(Source api, Clock clock) {
    Observed<JsonNode> overview;
    try {
      overview = Observed.of(api.get("overview"));
    } catch (IOException e) {
      return missing(String.valueOf(e.getMessage()));
    }
    Map<Kind, Observed<List<JsonNode>>> lists = new EnumMap<>(Kind.class);
    for (Kind kind : Kind.values()) {
      lists.put(kind, list(api, kind, clock.after(LIST_TIME)));
    }
    return new ApiListing(overview, lists);
  }

  static ApiListing missing(String reason) {
    return new ApiListing(Observed.missing(reason), Map.of());
  }

  /** What the API would list of a cluster that is known from a run or from files. */
  public static ApiListing described(String version, Map<Kind, List<JsonNode>> known) {
    Map<Kind, Observed<List<JsonNode>>> lists = new EnumMap<>(Kind.class);
    known.forEach((kind, items) -> lists.put(kind, Observed.of(items)));
    JsonNode overview = JsonNodeFactory.instance.objectNode().put("rabbitmq_version", version);
    return new ApiListing(Observed.of(overview), lists);
  }

  Observed<List<JsonNode>> list(Kind kind) {
    String reason = overview.isMissing() ? overview.reason() : ClusterFiles.NEEDS_CLUSTER;
    return lists.getOrDefault(kind, Observed.missing(reason));
  }

  private static Observed<List<JsonNode>> list(Source api, Kind kind, Deadline deadline) {
    String name = kind.name().toLowerCase(Locale.ROOT);
    String path = name + "?columns=" + kind.key + "," + kind.columns;
    // An item that is added meanwhile pushes another on to the next page, where it is seen again.
    Map<List<String>, JsonNode> items = new LinkedHashMap<>();
    try {
      for (int page = 1, pages = 1; page <= pages; page++) {
        if (deadline.passed()) {
          return Observed.missing(
              "The management API took over %s s to list the %s."
                  .formatted(LIST_TIME.toSeconds(), name));
        }
        JsonNode answer =
            api.get(kind.paged ? path + "&page=" + page + "&page_size=" + PAGE : path);
        JsonNode listed = answer.isArray() ? answer : answer.path("items");
        if (!listed.isArray()) {
          return Observed.missing("The management API gave no list of the " + name + ".");
        }
        listed.forEach(item -> items.put(kind.keyOf(item), item));
        pages = answer.path("page_count").asInt();
      }
    } catch (IOException e) {
      return Observed.missing(String.valueOf(e.getMessage()));
    }
    return Observed.of(List.copyOf(items.values()));
  }
}
