package io.mqlab.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.mqlab.api.Address;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Causes;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One etcd server. Keys and values travel in base64, and 64-bit numbers as strings. */
record EtcdMember(String name, Address address) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Made at the first call, so that merely listing the plug-ins starts no thread. */
  private static final class Shared {
    // It never repeats a POST that may have been sent.
    static final HttpClient HTTP =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
  }

  EtcdMember {
    try {
      HttpRequest.newBuilder(URI.create("http://" + address));
    } catch (IllegalArgumentException e) {
      throw new BadInputException("'" + address + "' is not a usable address.", e);
    }
  }

  JsonNode call(String method, Map<String, Object> request, Duration wait) throws IOException {
    Future<JsonNode> answer = ask(method, request, wait);
    try {
      return answer.get(2 * wait.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException known ? known : new IOException(e.getCause());
    } catch (TimeoutException e) {
      throw new IOException("the answer broke off", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  CompletableFuture<JsonNode> ask(String method, Map<String, Object> request, Duration wait) {
    return Shared.HTTP
        .sendAsync(
            HttpRequest.newBuilder(URI.create("http://" + address + "/v3/" + method))
                .timeout(wait)
                .POST(HttpRequest.BodyPublishers.ofString(JSON.valueToTree(request).toString()))
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .thenApply(EtcdMember::parse);
  }

  /** Whether it is certain that the request never left. */
  static boolean neverSent(IOException error) {
    return error instanceof ConnectException || error instanceof HttpConnectTimeoutException;
  }

  static String describe(IOException error) {
    return neverSent(error) ? "no connection" : Causes.rootMessage(error);
  }

  static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  static String decode(JsonNode base64) {
    return new String(Base64.getDecoder().decode(base64.asText()), UTF_8);
  }

  /** The request for every key that starts with the prefix and a slash. */
  static Map<String, Object> under(String prefix) {
    return Map.of("key", encode(prefix + "/"), "range_end", encode(prefix + (char) ('/' + 1)));
  }

  private static JsonNode parse(HttpResponse<String> response) {
    String status = "HTTP status " + response.statusCode();
    JsonNode body;
    try {
      body = JSON.readTree(response.body());
    } catch (JsonProcessingException e) {
      throw new CompletionException(new IOException(status + ", and no JSON"));
    }
    if (response.statusCode() != 200 || !body.has("header")) {
      throw new CompletionException(new IOException(body.path("message").asText(status)));
    }
    return body;
  }
}
