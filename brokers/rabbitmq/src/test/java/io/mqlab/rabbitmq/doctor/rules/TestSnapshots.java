package io.mqlab.rabbitmq.doctor.rules;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.api.Clock;
import io.mqlab.rabbitmq.doctor.inspect.ApiListing;
import io.mqlab.rabbitmq.doctor.inspect.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A healthy, busy cluster as its management API shows it in 3 listings over 10 s, to be changed by
 * a test. In a change, {@code <1|2|3>} is a value for each listing.
 */
final class TestSnapshots {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .build();
  private static final Pattern BY_LISTING = Pattern.compile("<([^<>|]*)\\|([^<>|]*)\\|([^<>|]*)>");
  private static final Map<String, String> USUAL =
      Map.of(
          "overview",
          """
          rabbitmq_version:'3.10.8', rates_mode:'basic', disable_stats:false,
          object_totals:{queues:1, connections:2, channels:2},
          churn_rates:{connection_created:9, connection_closed:7, channel_created:9, channel_closed:7}\
          """,
          "nodes",
          """
          name:'n1', running:true, uptime:<1000|6000|11000>, processors:2, partitions:[],
          mem_alarm:false, mem_used:100, mem_limit:1000,
          disk_free_alarm:false, disk_free:9000, disk_free_limit:50\
          """,
          "queues",
          """
          vhost:'/', name:'q', type:'classic', node:'n1', durable:true, auto_delete:false,
          exclusive:false, arguments:{}, effective_policy_definition:{'max-length':1000000},
          consumers:1, messages:<300|350|1200>, messages_persistent:<900|20|100>, message_bytes:300000,
          messages_ready:<0|50|900>, messages_unacknowledged:300,
          message_stats:{publish:<0|100000|200000>, deliver_get:<0|100000|200000>, ack:<0|100000|200000>}\
          """,
          "connections",
          "name:'out', protocol:'AMQP 0-9-1', state:'running', ssl:false,"
              + " recv_oct:<0|100000000|200000000>",
          "channels",
          """
          name:'out (1)', connection_details:{name:'out'}, confirm:true, transactional:false,
          consumer_count:0, prefetch_count:0, global_prefetch_count:0,
          message_stats:{publish:<0|100000|200000>}\
          """,
          "consumers",
          """
          consumer_tag:'t', channel_details:{name:'in (1)'}, queue:{vhost:'/', name:'q'},
          ack_required:true, prefetch_count:300, active:true\
          """);

  private final Map<String, List<String>> changes = new HashMap<>();
  private double seconds = 10;
  private boolean monitoring = true;
  private String refused = "nothing";

  TestSnapshots() {
    USUAL.keySet().forEach(list -> add(list, ""));
    add("connections", "name:'in', recv_oct:<0|2100000|4200000>");
    add(
        "channels",
        "name:'in (1)', connection_details:{name:'in'}, confirm:false, consumer_count:1,"
            + " prefetch_count:300, message_stats:{}");
  }

  /** Adds an item that differs from the usual one in these fields. */
  TestSnapshots add(String list, String fields) {
    changes.computeIfAbsent(list, unused -> new ArrayList<>()).add(fields);
    return this;
  }

  /** Replaces fields of a list's first item. */
  TestSnapshots with(String list, String fields) {
    return with(list, 0, fields);
  }

  TestSnapshots queue(String fields) {
    return with("queues", fields);
  }

  TestSnapshots consumingChannel(String fields) {
    return with("channels", 1, fields);
  }

  TestSnapshots version(String version) {
    return with("overview", "rabbitmq_version:'" + version + "'");
  }

  TestSnapshots watchedFor(double time) {
    seconds = time;
    return this;
  }

  TestSnapshots withoutMonitoring() {
    monitoring = false;
    return this;
  }

  TestSnapshots refusing(String list) {
    refused = list;
    return this;
  }

  Diagnosis diagnosis() {
    List<ApiListing> listings =
        IntStream.range(0, 3)
            .mapToObj(round -> ApiListing.take(path -> answer(path, round), Clock.SYSTEM))
            .toList();
    return Rules.diagnose(new Snapshot(listings, seconds, monitoring));
  }

  private TestSnapshots with(String list, int index, String fields) {
    String before = changes.get(list).get(index);
    changes.get(list).set(index, before.isEmpty() ? fields : before + "," + fields);
    return this;
  }

  private JsonNode answer(String path, int round) throws IOException {
    String list = path.replaceFirst("\\?.*", "");
    if (list.equals(refused)) {
      throw new IOException("Refused.");
    }
    Matcher paging = Pattern.compile("page=(\\d+)&page_size=(\\d+)").matcher(path);
    List<String> all = changes.get(list);
    boolean paged = paging.find();
    int size = paged ? Integer.parseInt(paging.group(2)) : all.size();
    int from = paged ? (Integer.parseInt(paging.group(1)) - 1) * size : 0;
    ArrayNode items = JSON.createArrayNode();
    for (String change : all.subList(from, Math.min(all.size(), from + size))) {
      ObjectNode item = parse(USUAL.get(list), round).setAll(parse(change, round));
      if (list.equals("overview")) {
        return item;
      }
      // So that a rule cannot read a field that is not asked for.
      items.add(
          item.retain(
              Stream.of(path.split("[=&]", 3)[1].split(","))
                  .map(it -> it.replaceFirst("\\..*", ""))
                  .toList()));
    }
    return paged
        ? JSON.createObjectNode()
            .put("page_count", (all.size() + size - 1) / size)
            .set("items", items)
        : items;
  }

  private static ObjectNode parse(String fields, int round) throws IOException {
    return (ObjectNode)
        JSON.readTree("{" + BY_LISTING.matcher(fields).replaceAll("$" + (round + 1)) + "}");
  }
}
