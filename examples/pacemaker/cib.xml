<!-- A primary, its replica and an address on two nodes, with dummy agents. docs/guides/move-from-pacemaker.md imports it. -->
<cib crm_feature_set="3.16.2" validate-with="pacemaker-3.9" admin_epoch="0" epoch="12" num_updates="0" have-quorum="1" dc-uuid="1">
  <configuration>
    <crm_config>
      <cluster_property_set id="cib-bootstrap-options">
        <nvpair id="stonith" name="stonith-enabled" value="true"/>
      </cluster_property_set>
    </crm_config>
    <nodes>
      <node id="1" uname="alder"/>
      <node id="2" uname="birch"/>
    </nodes>
    <resources>
      <clone id="db-clone">
        <meta_attributes id="db-meta">
          <nvpair id="db-promotable" name="promotable" value="true"/>
          <nvpair id="db-notify" name="notify" value="true"/>
        </meta_attributes>
        <primitive id="db" class="ocf" provider="pacemaker" type="Stateful">
          <operations>
            <op id="db-monitor" name="monitor" interval="11s" timeout="20s" role="Unpromoted"/>
            <op id="db-monitor-promoted" name="monitor" interval="10s" timeout="20s" role="Promoted"/>
          </operations>
        </primitive>
      </clone>
      <primitive id="address" class="ocf" provider="pacemaker" type="Dummy"/>
      <primitive id="fence-alder" class="stonith" type="fence_dummy">
        <instance_attributes id="fence-alder-params">
          <nvpair id="fence-alder-hosts" name="pcmk_host_list" value="alder"/>
          <nvpair id="fence-alder-file" name="status_file" value="hosts/alder/power"/>
        </instance_attributes>
      </primitive>
      <primitive id="fence-birch" class="stonith" type="fence_dummy">
        <instance_attributes id="fence-birch-params">
          <nvpair id="fence-birch-hosts" name="pcmk_host_list" value="birch"/>
          <nvpair id="fence-birch-file" name="status_file" value="hosts/birch/power"/>
        </instance_attributes>
      </primitive>
    </resources>
    <constraints>
      <rsc_colocation id="address-with-primary" rsc="address" with-rsc="db-clone" with-rsc-role="Promoted" score="INFINITY"/>
      <rsc_order id="address-after-promotion" first="db-clone" first-action="promote" then="address" then-action="start"/>
    </constraints>
  </configuration>
  <status>
    <node_state id="1" uname="alder" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="1">
        <instance_attributes id="status-1">
          <nvpair id="status-1-master-db" name="master-db" value="10"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="1">
        <lrm_resources>
          <lrm_resource id="db" class="ocf" provider="pacemaker" type="Stateful">
            <lrm_rsc_op id="db_last_0" operation="promote" call-id="9" rc-code="0" op-status="0" interval="0"
                        transition-key="9:1:0:5f0c2a64-7b1e-4c39-9d58-2e6a8f41b7d3"/>
          </lrm_resource>
          <lrm_resource id="address" class="ocf" provider="pacemaker" type="Dummy">
            <lrm_rsc_op id="address_last_0" operation="start" call-id="12" rc-code="0" op-status="0" interval="0"
                        transition-key="12:1:0:5f0c2a64-7b1e-4c39-9d58-2e6a8f41b7d3"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="2" uname="birch" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="2">
        <instance_attributes id="status-2">
          <nvpair id="status-2-master-db" name="master-db" value="5"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="2">
        <lrm_resources>
          <lrm_resource id="db" class="ocf" provider="pacemaker" type="Stateful">
            <lrm_rsc_op id="db_last_0" operation="start" call-id="7" rc-code="0" op-status="0" interval="0"
                        transition-key="7:1:0:5f0c2a64-7b1e-4c39-9d58-2e6a8f41b7d3"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
  </status>
</cib>
