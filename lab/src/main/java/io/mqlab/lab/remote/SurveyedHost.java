package io.mqlab.lab.remote;

import io.mqlab.lab.ssh.HostSurvey;
import io.mqlab.lab.ssh.SshConnection;
import java.util.stream.Stream;

/** A host that has been logged in to, and looked over. */
record SurveyedHost(String node, SshConnection ssh, HostSurvey survey) {
  /** Where clients and other hosts are to reach it. */
  String address() {
    return ssh.host().address().orElseGet(() -> connection(2));
  }

  int sshPort() {
    return connection(3).matches("\\d{1,5}") ? Integer.parseInt(connection(3)) : 22;
  }

  /** As it is named in messages. */
  String name() {
    return ssh.host().name();
  }

  /** SSH_CONNECTION holds the client's address and port, and then the server's. */
  private String connection(int field) {
    return Stream.of(survey.fact("connection").split(" ")).skip(field).findFirst().orElse("");
  }
}
