package io.mqlab.rabbitmq.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Daemons;
import io.mqlab.api.deploy.Host;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Talks to {@code agent.erl} in the nodes that mqlab started. The management API would be seconds
 * behind, would hang on a node that is cut off, and cannot move a leader.
 */
public final class NodeAgents {
  public static final int PORT = 25673;
  public static final String DATA = "data";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(Daemons.named("rabbitmq"));

  private final Map<String, Host> hosts = new LinkedHashMap<>();
  private final String cookie;

  public NodeAgents(List<Host> hosts, String cookie) {
    hosts.forEach(host -> this.hosts.put(host.name(), host));
    this.cookie = cookie;
  }

  public static String erlangName(Host host) {
    return host.name() + "@" + host.address();
  }

  /** The nodes in a list of Erlang's names. */
  static List<String> names(JsonNode erlangNames) {
    return erlangNames.valueStream().map(name -> name.asText().replaceFirst("@.*", "")).toList();
  }

  Set<String> names() {
    return hosts.keySet();
  }

  Host host(String node) {
    return Objects.requireNonNull(hosts.get(node));
  }

  /** The answers that came in time, by node. */
  public Map<String, JsonNode> askAll(Map<String, ?> request, Duration wait) {
    Map<String, CompletableFuture<Optional<JsonNode>>> asked = new LinkedHashMap<>();
    for (String node : hosts.keySet()) {
      asked.put(
          node,
          CompletableFuture.supplyAsync(() -> ask(node, request, wait), THREADS)
              .completeOnTimeout(Optional.empty(), wait.toMillis(), TimeUnit.MILLISECONDS));
    }
    Map<String, JsonNode> answers = new LinkedHashMap<>();
    asked.forEach((node, answer) -> answer.join().ifPresent(it -> answers.put(node, it)));
    return answers;
  }

  /** Enables every stable feature flag in the cluster, and returns those that were not yet. */
  public List<String> enableFeatureFlags(Duration wait) {
    String node = hosts.keySet().iterator().next();
    JsonNode answer =
        ask(node, Map.of("ask", "enable-flags"), wait)
            .orElseThrow(() -> new CannotRunException(node + " did not answer"));
    if (answer.has("error")) {
      throw new CannotRunException(answer.path("error").asText());
    }
    return answer.path("enabled").valueStream().map(JsonNode::asText).toList();
  }

  /** Has the node do something, and returns why it did not, if it did not. */
  Optional<String> command(String node, Map<String, ?> request, Duration wait) {
    Optional<JsonNode> answer = ask(node, request, wait);
    return answer.isEmpty()
        ? Optional.of(node + " did not answer")
        : answer.map(it -> it.get("error")).map(it -> it.asText().strip().replaceAll("\\s+", " "));
  }

  private Optional<JsonNode> ask(String node, Map<String, ?> request, Duration wait) {
    Host host = host(node);
    int millis = (int) Math.max(1, wait.toMillis());
    try (Socket socket = new Socket()) {
      socket.connect(
          new InetSocketAddress(host.address(), host.port(PORT)), Math.min(millis, 2000));
      socket.setSoTimeout(millis);
      socket
          .getOutputStream()
          .write((cookie + "\n" + JSON.writeValueAsString(request) + "\n").getBytes(UTF_8));
      return Optional.of(JSON.readTree(socket.getInputStream())).filter(JsonNode::isObject);
    } catch (IOException downOrCutOff) {
      return Optional.empty();
    }
  }
}
