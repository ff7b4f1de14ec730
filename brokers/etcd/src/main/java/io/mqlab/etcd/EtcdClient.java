package io.mqlab.etcd;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.api.workload.Client;
import io.mqlab.api.workload.Completion;
import io.mqlab.api.workload.Operation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A register is a key. The set is a folder of keys, one for each element. */
record EtcdClient(EtcdMember member, EtcdSettings settings, String runName) implements Client {
  private static final Duration FINAL_READ_TIME = Duration.ofSeconds(10);

  @Override
  public Completion invoke(Operation operation) {
    try {
      if (operation.value() instanceof List<?> pair) {
        return onRegister(operation, pair);
      }
      return operation.f().equals("add")
          ? put(key(operation.value()), operation.value())
          : Completion.ok(read(operation, EtcdMember.under(runName)));
    } catch (IOException e) {
      // Even a write that etcd answers with an error may be in the log of the next leader.
      return operation.f().equals("read") || EtcdMember.neverSent(e)
          ? Completion.fail(EtcdMember.describe(e))
          : Completion.info(EtcdMember.describe(e));
    }
  }

  @Override
  public Optional<String> node() {
    return Optional.of(member.name());
  }

  private Completion onRegister(Operation operation, List<?> pair) throws IOException {
    String key = key(pair.get(0));
    return switch (operation.f()) {
      case "write" -> put(key, pair.get(1));
      case "cas" -> compareAndSet(key, (List<?>) pair.get(1));
      default -> {
        List<Long> found = read(operation, Map.of("key", key));
        yield Completion.ok(Arrays.asList(pair.get(0), found.isEmpty() ? null : found.get(0)));
      }
    };
  }

  private Completion put(String key, @Nullable Object value) throws IOException {
    member.call("kv/put", entry(key, value), settings.timeout());
    return Completion.ok();
  }

  private Completion compareAndSet(String key, List<?> expectedAndNew) throws IOException {
    Map<String, Object> comparison = new HashMap<>(entry(key, expectedAndNew.get(0)));
    comparison.put("target", "VALUE");
    comparison.put("result", "EQUAL");
    Map<String, Object> request =
        Map.of(
            "compare", List.of(comparison),
            "success", List.of(Map.of("request_put", entry(key, expectedAndNew.get(1)))));
    // The gateway leaves out a field that is false.
    return member.call("kv/txn", request, settings.timeout()).path("succeeded").asBoolean()
        ? Completion.ok()
        : Completion.fail();
  }

  private List<Long> read(Operation operation, Map<String, Object> range) throws IOException {
    Map<String, Object> request = new HashMap<>(range);
    request.put("serializable", settings.serializable() && !operation.last());
    Duration wait = operation.last() ? FINAL_READ_TIME : settings.timeout();
    List<Long> values = new ArrayList<>();
    for (JsonNode entry : member.call("kv/range", request, wait).path("kvs")) {
      values.add(Long.parseLong(EtcdMember.decode(entry.path("value"))));
    }
    return values;
  }

  private String key(@Nullable Object name) {
    return EtcdMember.encode(runName + "/" + name);
  }

  private static Map<String, Object> entry(String key, @Nullable Object value) {
    return Map.of("key", key, "value", EtcdMember.encode(String.valueOf(value)));
  }
}
