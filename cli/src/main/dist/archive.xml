<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <fileSets>
    <fileSet>
      <directory>src/main/dist/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/main/dist/libexec</directory>
      <outputDirectory>libexec</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
    <!-- Where bash-completion looks for the completions of a program in bin. -->
    <fileSet>
      <directory>${project.build.directory}/completion</directory>
      <outputDirectory>share/bash-completion/completions</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <fileMode>0644</fileMode>
      <includes>
        <include>CHANGELOG.md</include>
        <include>CONTRIBUTING.md</include>
        <include>README.md</include>
        <include>docker/*.service</include>
        <include>docs/**</include>
        <include>examples/**</include>
        <include>schemas/avsc/**</include>
        <include>schemas/src/main/avro/**</include>
      </includes>
      <excludes>
        <exclude>**/__pycache__/**</exclude>
        <exclude>**/target/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.groupId}.${artifact.artifactId}-${artifact.version}${dashClassifier?}.jar</outputFileNameMapping>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
