%% Evaluated inside each node that mqlab starts, before RabbitMQ boots. It answers a few fixed
%% questions from what this node alone knows, so a partition does not hold it up.
%% A connection sends the cookie on one line and a JSON request on the next, and gets JSON back.

{ok, Address} = inet:parse_address(os:getenv("MQLAB_ADDRESS")).

%% Stream replicas look up this machine's name, which means nothing in the node's network.
inet_db:add_host(Address, [element(2, inet:gethostname())]).

%% Behind mqlab's relay this node has an epmd of its own, which is to give out the relay's port for
%% each peer. epmd keeps a name for as long as the connection that registered it.
Register = fun(Peer) ->
  [Name, Port] = string:split(Peer, ":"),
  {ok, Epmd} = gen_tcp:connect(
    Address, list_to_integer(os:getenv("ERL_EPMD_PORT")), [binary, {active, false}]),
  %% ALIVE2_REQ: a normal node, over TCP, that speaks versions 5 and 6 of the protocol.
  Alive = <<$x, (list_to_integer(Port)):16, $M, 0, 6:16, 5:16,
            (length(Name)):16, (list_to_binary(Name))/binary, 0:16>>,
  ok = gen_tcp:send(Epmd, [<<(byte_size(Alive)):16>>, Alive]),
  {ok, <<_, 0>>} = gen_tcp:recv(Epmd, 2),
  ok = gen_tcp:controlling_process(Epmd, spawn(timer, sleep, [infinity]))
end.
lists:foreach(Register, string:lexemes(os:getenv("MQLAB_RELAYED_PEERS", ""), " ")).

Or = fun(Default, Ask) -> try Ask() catch _:_ -> Default end end.
Text = fun(Term) -> unicode:characters_to_binary(io_lib:format("~0tp", [Term])) end.
Resource = fun(Name) -> rabbit_misc:r(<<"/">>, queue, Name) end.
Lookup = fun(Name) -> {ok, Queue} = rabbit_amqqueue:lookup(Resource(Name)), Queue end.
Server = fun(Queue) -> {element(1, amqqueue:get_pid(Queue)), node()} end.
RaftState = fun({Name, _}) -> true = is_pid(whereis(Name)), ets:lookup_element(ra_state, Name, 2) end.
Local = fun(Pid) -> is_pid(Pid) andalso node(Pid) =:= node() andalso is_process_alive(Pid) end.
Running = fun() -> Or([], fun() -> rabbit_nodes:all_running() end) end.

%% Of two nodes that both claim to lead, the one with the higher term is the real leader.
Role = fun(Queue) ->
  case amqqueue:get_type(Queue) of
    rabbit_quorum_queue ->
      Id = Server(Queue),
      State = RaftState(Id),
      {ok, {{Index, Term}, _}, _} = ra:local_query(Id, {erlang, is_tuple, []}, 500),
      {ok, Members, _} = ra:members({local, Id}, 500),
      #{role => State, term => Term, index => Index, members => [Node || {_, Node} <- Members]};
    rabbit_stream_queue ->
      Name = amqqueue:get_name(Queue),
      {State, Counters} =
        case osiris_counters:overview({osiris_writer, Name}) of
          undefined -> {follower, osiris_counters:overview({osiris_replica, Name})};
          Writer -> {leader, Writer}
        end,
      #{role => State, term => maps:get(epoch, Counters, length(nodes())),
        index => maps:get(offset, Counters),
        members => maps:get(nodes, amqqueue:get_type_state(Queue))};
    rabbit_classic_queue ->
      Mirrors = Or([], fun() -> [_ | _] = amqqueue:get_slave_pids(Queue) end),
      Synced = Or([], fun() -> [_ | _] = amqqueue:get_sync_slave_pids(Queue) end),
      State = case {Local(amqqueue:get_pid(Queue)), lists:any(Local, Mirrors)} of
        {true, _} -> leader;
        {_, true} -> follower
      end,
      %% Mirrors have no terms, so the larger side of a split stands for the cluster.
      #{role => State, term => length(Or([], fun() -> mnesia:system_info(running_db_nodes) end)),
        members => [node(Pid) || Pid <- [amqqueue:get_pid(Queue) | Mirrors]],
        synced => [node(Pid) || Pid <- Synced]}
  end
end.

%% Ready and unacknowledged messages, of a queue that this node leads.
Depth = fun(Queue) ->
  case amqqueue:get_type(Queue) of
    rabbit_quorum_queue ->
      Id = Server(Queue),
      leader = RaftState(Id),
      Ask = fun(Query) ->
        {ok, {_, Count}, _} = ra:local_query(Id, {rabbit_fifo, Query, []}, 500), Count
      end,
      {Ask(query_messages_ready), Ask(query_messages_checked_out)};
    rabbit_classic_queue ->
      true = Local(amqqueue:get_pid(Queue)),
      [{_, Ready}, {_, Held}] =
        rabbit_amqqueue:info(Queue, [messages_ready, messages_unacknowledged]),
      {Ready, Held}
  end
end.

Outcome = fun
  (ok) -> #{};
  (already_leader) -> #{};
  ({error_string, Why}) -> #{error => unicode:characters_to_binary(Why)};
  (Other) -> #{error => Text(Other)}
end.

Answer = fun
  (#{<<"ask">> := <<"start">>}) ->
    #{serving => case rabbit:is_booted() of true -> length(Running()); false -> 0 end};
  (#{<<"ask">> := <<"role">>, <<"queue">> := Name}) ->
    Unsettled = Or([], fun() ->
      [Row || Row <- ets:tab2list(ra_state), is_pid(whereis(element(1, Row))),
              element(2, Row) =/= leader, element(2, Row) =/= follower]
    end),
    (Or(#{}, fun() -> Role(Lookup(Name)) end))#{
      serving => rabbit:is_booted() andalso Unsettled =:= [], peers => nodes()};
  (#{<<"ask">> := <<"queues">>}) ->
    %% Listing them would load the feature flags, and a boot that does so at the same time hangs.
    true = rabbit:is_booted(),
    #{queues => maps:from_list(
      [{element(4, amqqueue:get_name(Queue)), amqqueue:get_type(Queue)}
       || Queue <- rabbit_amqqueue:list(<<"/">>), amqqueue:get_exclusive_owner(Queue) =:= none])};
  (#{<<"ask">> := <<"gauges">>, <<"queues">> := Names}) ->
    Depths = lists:append([Or([], fun() -> [Depth(Lookup(Name))] end) || Name <- Names]),
    Readings = [
      {connections, fun() -> length(rabbit_networking:local_connections()) end},
      {connection_limit, fun() ->
        lists:min([application:get_env(rabbit, connection_max, infinity),
                   erlang:system_info(port_limit),
                   proplists:get_value(max_fds, lists:flatten(erlang:system_info(check_io)))])
      end},
      {channels, fun() -> length(rabbit_channel:list_local()) end},
      {queues, fun() -> rabbit_amqqueue:count() end},
      {disk_free, fun() -> rabbit_disk_monitor:get_disk_free() end},
      {memory_share, fun() -> vm_memory_monitor:get_memory_use(ratio) end}],
    (maps:from_list([{Key, Or(null, Read)} || {Key, Read} <- Readings]))#{
      led => length(Depths),
      ready => lists:sum([Ready || {Ready, _} <- Depths]),
      unacknowledged => lists:sum([Held || {_, Held} <- Depths])};
  (#{<<"ask">> := <<"enable-flags">>}) ->
    Flags = lists:sort(maps:keys(rabbit_feature_flags:list(disabled, stable))),
    [ok = rabbit_feature_flags:enable(Flag) || Flag <- Flags],
    #{enabled => Flags};
  (#{<<"ask">> := <<"set-policy">>, <<"name">> := Name, <<"pattern">> := Pattern,
     <<"definition">> := Definition}) ->
    Outcome(rabbit_policy:set(
      <<"/">>, Name, Pattern, maps:to_list(Definition), 0, <<"queues">>, <<"mqlab">>));
  (#{<<"ask">> := <<"remove-policy">>, <<"name">> := Name}) ->
    Outcome(rabbit_policy:delete(<<"/">>, Name, <<"mqlab">>));
  (#{<<"ask">> := Change, <<"queue">> := Name, <<"node">> := NodeName}) ->
    Node = binary_to_atom(NodeName),
    {Raft, _} = Id = Server(Lookup(Name)),
    {ok, Members, Leader} = ra:members(Id, 5000),
    Outcome(case {Change, lists:member({Raft, Node}, Members)} of
      {<<"add">>, false} -> rabbit_quorum_queue:add_member(<<"/">>, Name, Node, 10000);
      {<<"remove">>, true} -> rabbit_quorum_queue:delete_member(<<"/">>, Name, Node);
      {<<"lead">>, _} -> ra:transfer_leadership(Leader, {Raft, Node});
      _ -> ok
    end)
end.

Serve = fun(Socket) ->
  Cookie = <<(atom_to_binary(erlang:get_cookie()))/binary, "\n">>,
  {ok, Cookie} = gen_tcp:recv(Socket, 0, 5000),
  Request = (fun Line(Start) ->
    {ok, More} = gen_tcp:recv(Socket, 0, 5000),
    case binary:last(More) of $\n -> [Start, More]; _ -> Line([Start, More]) end
  end)([]),
  Reply = try Answer(rabbit_json:decode(iolist_to_binary(Request)))
          catch _:Why -> #{error => Text(Why)} end,
  gen_tcp:send(Socket, rabbit_json:encode(Reply))
end.

{ok, Listener} = gen_tcp:listen(
  list_to_integer(os:getenv("MQLAB_AGENT_PORT")),
  [binary, {ip, Address}, {packet, line}, {active, false}, {reuseaddr, true}, {backlog, 128}]).

gen_tcp:controlling_process(Listener, spawn(fun Accept() ->
  case gen_tcp:accept(Listener) of
    {ok, Socket} ->
      Worker = spawn(fun() -> Or(ok, fun() -> Serve(Socket) end), gen_tcp:close(Socket) end),
      gen_tcp:controlling_process(Socket, Worker);
    {error, _} -> timer:sleep(100)
  end,
  Accept()
end)).
