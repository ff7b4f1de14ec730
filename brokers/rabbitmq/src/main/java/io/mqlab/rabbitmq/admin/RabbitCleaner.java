package io.mqlab.rabbitmq.admin;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.ability.clean.Cleaner;
import io.mqlab.ability.clean.RunNames;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.rabbitmq.client.ClientErrors;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The queues, exchanges and policies of runs in one virtual host. AMQP cannot list any. */
public record RabbitCleaner(ManagementApi api, String virtualHost) implements Cleaner {
  private static final Duration ANSWER_TIME = Duration.ofSeconds(30);

  /** The ending is what follows the run's name in those that {@link Topology} gives. */
  private record Kind(String word, String path, String ending) {}

  private static final Kind POLICY = new Kind("policy", "policies", "");
  private static final List<Kind> KINDS =
      List.of(
          new Kind("queue", "queues", "-t\\d+-p\\d+-g\\d+|-dead"),
          new Kind("exchange", "exchanges", "-t\\d+|-dead|-dead-end|" + RunNames.HEARTBEAT),
          POLICY);

  @Override
  public List<Item> list() {
    List<Item> items = new ArrayList<>();
    try {
      for (Kind kind : KINDS) {
        for (JsonNode found : all(kind)) {
          String name = found.path("name").asText();
          Optional<String> run = RunNames.runOf(name, kind.ending());
          if (run.isPresent()) {
            boolean inUse = found.path("consumers").asLong() > 0;
            items.add(new Item(run.get(), kind.word(), name, inUse, heartbeats(kind, name)));
          }
        }
      }
    } catch (IOException e) {
      throw ClientErrors.failure("cannot list the virtual host '" + virtualHost + "' at " + api, e);
    }
    return items;
  }

  private List<JsonNode> all(Kind kind) throws IOException {
    try {
      JsonNode answer = api.get(path(kind) + "?columns=name,consumers", ANSWER_TIME);
      if (!answer.isArray()) {
        throw new IOException("it is not RabbitMQ's management API");
      }
      return answer.valueStream().toList();
    } catch (ManagementApi.Refusal e) {
      // Whoever may not see policies could not make one.
      if (kind.equals(POLICY) && e.status == HttpURLConnection.HTTP_UNAUTHORIZED) {
        return List.of();
      }
      throw e;
    }
  }

  private List<String> heartbeats(Kind kind, String name) throws IOException {
    try {
      return RunNames.runOf(name, RunNames.HEARTBEAT).isEmpty()
          ? List.of()
          : api.get(path(kind) + "/" + name + "/bindings/source", ANSWER_TIME)
              .findValuesAsText("routing_key");
    } catch (ManagementApi.Refusal e) {
      if (e.status == HttpURLConnection.HTTP_NOT_FOUND) {
        return List.of();
      }
      throw e;
    }
  }

  @Override
  public void remove(Item item) {
    Kind kind = KINDS.stream().filter(it -> it.word().equals(item.kind())).findAny().orElseThrow();
    try {
      api.call("DELETE", path(kind) + "/" + item.name(), null, ANSWER_TIME);
    } catch (IOException e) {
      if (!(e instanceof ManagementApi.Refusal refusal
          && refusal.status == HttpURLConnection.HTTP_NOT_FOUND)) {
        throw new CannotRunException(Causes.rootMessage(e) + ".", e);
      }
    }
  }

  private String path(Kind kind) {
    return kind.path() + "/" + ManagementApi.escape(virtualHost);
  }

  @Override
  public void close() {}
}
