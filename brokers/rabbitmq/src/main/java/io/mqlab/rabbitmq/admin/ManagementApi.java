package io.mqlab.rabbitmq.admin;

import static io.mqlab.api.BadInputException.refuseIf;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.mqlab.api.Address;
import io.mqlab.rabbitmq.client.ClientTls;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/** RabbitMQ's HTTP API, on the user's cluster. */
public final class ManagementApi {
  public static final ObjectMapper JSON = new ObjectMapper();
  static final Duration TIMEOUT = Duration.ofSeconds(3);
  private static final int LARGEST_ANSWER = 32 * 1024 * 1024;
  private static final Pattern FORM =
      Pattern.compile("(?i)(https?)://(?:(.*)@)?([^/@#?]+)((?:/[\\w.~%-]+)*?)(?:/api)?/?(?:#.*)?");

  private final String base;
  private final String authorization;
  private final Optional<ClientTls> tls;

  /** The API's refusal. */
  static final class Refusal extends IOException {
    private static final long serialVersionUID = 1;
    final int status;

    Refusal(int status, String reason) {
      super("HTTP " + status + (reason.isEmpty() ? "" : ", " + reason.strip()));
      this.status = status;
    }
  }

  /** Unless the URL has a user, it is the one who logs in over AMQP. */
  public ManagementApi(String url, ClusterAccess access, ClientSettings settings) {
    Matcher form = FORM.matcher(url);
    refuseIf(
        !form.matches() || Address.parse(form.group(3), 80).isEmpty(),
        "--management-url is not of the form http://HOST:15672.");
    String scheme = form.group(1).toLowerCase(Locale.ROOT);
    List<String> login = ClusterAccess.login(form.group(2));
    refuseIf(
        login.size() < 2 && access.tls().isPresent() && scheme.equals("http"),
        "--management-url would send the amqps:// password in the clear. Write https://, or put"
            + " a user and password into that URL.");
    String user = login.isEmpty() ? access.user() : login.get(0);
    String password = login.size() < 2 ? access.password() : login.get(1);
    this.base = scheme + "://" + form.group(3) + form.group(4);
    this.authorization =
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    this.tls = scheme.equals("https") ? Optional.of(ClientTls.of(settings)) : Optional.empty();
  }

  static String escape(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  /** The user who is logged in. */
  public JsonNode whoAmI() throws IOException {
    JsonNode user = get("whoami", TIMEOUT);
    if (!user.has("name")) {
      throw new IOException("it is not RabbitMQ's management API");
    }
    return user;
  }

  /** A missing node if there is no answer. */
  public JsonNode find(String path) {
    try {
      return get(path, TIMEOUT);
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }

  public JsonNode get(String path, Duration answerTime) throws IOException {
    return call("GET", path, null, answerTime);
  }

  JsonNode call(String method, String path, @Nullable Map<String, ?> body, Duration answerTime)
      throws IOException {
    HttpURLConnection http =
        (HttpURLConnection) URI.create(base + "/api/" + path).toURL().openConnection();
    if (http instanceof HttpsURLConnection https && tls.isPresent()) {
      https.setSSLSocketFactory(tls.get().sockets());
      if (!tls.get().verifiesNames()) {
        https.setHostnameVerifier((host, session) -> true);
      }
    }
    http.setConnectTimeout((int) TIMEOUT.toMillis());
    http.setReadTimeout((int) answerTime.toMillis());
    http.setInstanceFollowRedirects(false);
    http.setRequestMethod(method);
    http.setRequestProperty("Authorization", authorization);
    http.setRequestProperty("Accept", "application/json");
    if (body != null) {
      http.setRequestProperty("Content-Type", "application/json");
      http.setDoOutput(true);
      JSON.writeValue(http.getOutputStream(), body);
    }
    int status = http.getResponseCode();
    try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      JsonNode answer = JSON.readTree(in == null ? new byte[0] : in.readNBytes(LARGEST_ANSWER));
      if (status >= 300) {
        throw new Refusal(status, answer.path("reason").asText());
      }
      return answer;
    } catch (JsonProcessingException e) {
      throw new Refusal(status, "with an answer that is not the management API's");
    }
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return base;
  }
}
