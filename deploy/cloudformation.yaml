AWSTemplateFormatVersion: "2010-09-09"
Description: Describes the video that arrives in a bucket in MPEG-7, on Fargate workers that scale with a queue of its events.

Parameters:
  Image:
    Type: String
    Description: The full address of the image that you built from deploy/Dockerfile.
  ImageRepository:
    Type: String
    Description: The name of the ECR repository, in this account and region, that holds it.
    Default: mpeg7gen
  MastersBucket:
    Type: String
    AllowedPattern: "[a-z0-9][a-z0-9.-]+[a-z0-9]"
  CreateMastersBucket:
    Type: String
    Description: An existing bucket must be in this region, and set to send its events to EventBridge.
    AllowedValues: ["yes", "no"]
    Default: "no"
  MastersPrefix:
    Type: String
    Description: Empty, or ending in a slash.
    AllowedPattern: "([^*?]+/)?"
    Default: incoming/
  DescriptionsBucket:
    Type: String
    Description: An existing bucket, or the masters' one.
    AllowedPattern: "[a-z0-9][a-z0-9.-]+[a-z0-9]"
  DescriptionsPrefix:
    Type: String
    Description: Ending in a slash. The workers may write and delete below it, so keep no masters there.
    AllowedPattern: "[^*?]+/"
    Default: described/
  KmsKeyArn:
    Type: String
    Description: Only if the buckets are encrypted with a key of your own.
    Default: ""
  Vpc:
    Type: AWS::EC2::VPC::Id
  Subnets:
    Type: List<AWS::EC2::Subnet::Id>
    Description: They need a way to S3, SQS, ECR and CloudWatch Logs, by NAT, endpoints or public addresses.
  PublicAddresses:
    Type: String
    AllowedValues: [ENABLED, DISABLED]
    Default: DISABLED
  MostWorkers:
    Type: Number
    MinValue: 1
    Default: 10
  Listers:
    Type: Number
    Description: With 1, one more worker always runs, and lists the bucket daily for masters that had no event.
    AllowedValues: [0, 1]
    Default: 1
  ScratchGiB:
    Type: Number
    Description: Each worker's disk. It holds the image and a copy of the largest master.
    MinValue: 21
    MaxValue: 200
    Default: 200

Rules:
  MastersStayReadOnly:
    Assertions:
      - Assert: !Or
          - !Not [!Equals [!Ref MastersBucket, !Ref DescriptionsBucket]]
          - !Not [!Equals [!Ref MastersPrefix, !Ref DescriptionsPrefix]]
        AssertDescription: Give the descriptions a bucket or prefix of their own.

Conditions:
  MakesBucket: !Equals [!Ref CreateMastersBucket, "yes"]
  HasPrefix: !Not [!Equals [!Ref MastersPrefix, ""]]
  HasKey: !Not [!Equals [!Ref KmsKeyArn, ""]]

Resources:
  Bucket:
    Type: AWS::S3::Bucket
    Condition: MakesBucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BucketName: !Ref MastersBucket
      NotificationConfiguration:
        EventBridgeConfiguration: { EventBridgeEnabled: true }
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true

  Arrivals:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created, Object Restore Completed]
        detail:
          bucket:
            name: [!Ref MastersBucket]
          object:
            key: !If [HasPrefix, [prefix: !Ref MastersPrefix], [exists: true]]
      Targets:
        - Id: queue
          Arn: !GetAtt Queue.Arn

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetters.Arn
        maxReceiveCount: 10 # a worker that is stopped uses up one too

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  QueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref Queue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: events.amazonaws.com }
            Action: sqs:SendMessage
            Resource: !GetAtt Queue.Arn
            Condition:
              ArnEquals: { "aws:SourceArn": !GetAtt Arrivals.Arn }

  DeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: mpeg7gen has given up on an event.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{ Name: QueueName, Value: !GetAtt DeadLetters.QueueName }]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore

  WorkerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: ecs-tasks.amazonaws.com }
            Action: sts:AssumeRole
            Condition:
              StringEquals: { "aws:SourceAccount": !Ref AWS::AccountId }
      Policies:
        - PolicyName: describe
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: s3:ListBucket # without it, an absent object cannot be told from a forbidden one
                Resource:
                  - !Sub arn:${AWS::Partition}:s3:::${MastersBucket}
                  - !Sub arn:${AWS::Partition}:s3:::${DescriptionsBucket}
              - Effect: Allow
                Action: s3:GetObject
                Resource: !Sub arn:${AWS::Partition}:s3:::${MastersBucket}/${MastersPrefix}*
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
                Resource: !Sub arn:${AWS::Partition}:s3:::${DescriptionsBucket}/${DescriptionsPrefix}*
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:ChangeMessageVisibility, sqs:DeleteMessage]
                Resource: !GetAtt Queue.Arn
              - !If
                - HasKey
                - Effect: Allow
                  Action: [kms:Decrypt, kms:GenerateDataKey]
                  Resource: !Ref KmsKeyArn
                - !Ref AWS::NoValue

  LaunchRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: ecs-tasks.amazonaws.com }
            Action: sts:AssumeRole
      Policies:
        - PolicyName: launch
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ecr:GetAuthorizationToken # takes no resource
                Resource: "*"
              - Effect: Allow
                Action: [ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
                Resource: !Sub arn:${AWS::Partition}:ecr:${AWS::Region}:${AWS::AccountId}:repository/${ImageRepository}
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt Logs.Arn

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 90

  Firewall:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: Nothing in, and only HTTPS out.
      VpcId: !Ref Vpc
      SecurityGroupEgress:
        - { IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0 }

  Cluster:
    Type: AWS::ECS::Cluster

  WorkerTask:
    Type: AWS::ECS::TaskDefinition
    Properties:
      RequiresCompatibilities: [FARGATE]
      NetworkMode: awsvpc
      Cpu: "2048"
      Memory: "6144"
      EphemeralStorage: { SizeInGiB: !Ref ScratchGiB }
      TaskRoleArn: !GetAtt WorkerRole.Arn
      ExecutionRoleArn: !GetAtt LaunchRole.Arn
      Volumes: [Name: state, Name: scratch]
      ContainerDefinitions:
        - Name: mpeg7gen
          Image: !Ref Image
          Command:
            - watch
            - !Sub s3://${MastersBucket}/${MastersPrefix}
            - !Sub --output=s3://${DescriptionsBucket}/${DescriptionsPrefix}
            - !Sub --queue=${Queue}
            - --scan-interval=0
            - --memory-limit=5G
            - --log-format=json
          ReadonlyRootFilesystem: true
          LinuxParameters:
            InitProcessEnabled: true
            Capabilities: { Drop: [ALL] }
          MountPoints:
            - { SourceVolume: state, ContainerPath: /var/lib/mpeg7gen }
            - { SourceVolume: scratch, ContainerPath: /var/tmp/mpeg7gen }
          LogConfiguration:
            LogDriver: awslogs
            Options:
              awslogs-group: !Ref Logs
              awslogs-region: !Ref AWS::Region
              awslogs-stream-prefix: worker

  WorkerService:
    Type: AWS::ECS::Service
    Properties:
      Cluster: !Ref Cluster
      TaskDefinition: !Ref WorkerTask
      LaunchType: FARGATE
      DesiredCount: 0
      NetworkConfiguration:
        AwsvpcConfiguration:
          AssignPublicIp: !Ref PublicAddresses
          SecurityGroups: [!Ref Firewall]
          Subnets: !Ref Subnets

  ListerTask:
    Type: AWS::ECS::TaskDefinition
    Properties:
      RequiresCompatibilities: [FARGATE]
      NetworkMode: awsvpc
      Cpu: "2048"
      Memory: "6144"
      EphemeralStorage: { SizeInGiB: !Ref ScratchGiB }
      TaskRoleArn: !GetAtt WorkerRole.Arn
      ExecutionRoleArn: !GetAtt LaunchRole.Arn
      Volumes: [Name: state, Name: scratch]
      ContainerDefinitions:
        - Name: mpeg7gen
          Image: !Ref Image
          Command:
            - watch
            - !Sub s3://${MastersBucket}/${MastersPrefix}
            - !Sub --output=s3://${DescriptionsBucket}/${DescriptionsPrefix}
            - !Sub --queue=${Queue}
            - --scan-interval=86400
            - --memory-limit=5G
            - --log-format=json
          ReadonlyRootFilesystem: true
          LinuxParameters:
            InitProcessEnabled: true
            Capabilities: { Drop: [ALL] }
          MountPoints:
            - { SourceVolume: state, ContainerPath: /var/lib/mpeg7gen }
            - { SourceVolume: scratch, ContainerPath: /var/tmp/mpeg7gen }
          LogConfiguration:
            LogDriver: awslogs
            Options:
              awslogs-group: !Ref Logs
              awslogs-region: !Ref AWS::Region
              awslogs-stream-prefix: lister

  ListerService:
    Type: AWS::ECS::Service
    Properties:
      Cluster: !Ref Cluster
      TaskDefinition: !Ref ListerTask
      LaunchType: FARGATE
      DesiredCount: !Ref Listers
      NetworkConfiguration:
        AwsvpcConfiguration:
          AssignPublicIp: !Ref PublicAddresses
          SecurityGroups: [!Ref Firewall]
          Subnets: !Ref Subnets

  WorkerCount:
    Type: AWS::ApplicationAutoScaling::ScalableTarget
    Properties:
      ServiceNamespace: ecs
      ScalableDimension: ecs:service:DesiredCount
      ResourceId: !Sub service/${Cluster}/${WorkerService.Name}
      MinCapacity: 0
      MaxCapacity: !Ref MostWorkers

  MoreWorkers:
    Type: AWS::ApplicationAutoScaling::ScalingPolicy
    Properties:
      PolicyName: more
      PolicyType: StepScaling
      ScalingTargetId: !Ref WorkerCount
      StepScalingPolicyConfiguration:
        AdjustmentType: ChangeInCapacity
        Cooldown: 240 # for the new ones to start and take their share
        StepAdjustments:
          - { MetricIntervalLowerBound: 0, MetricIntervalUpperBound: 10, ScalingAdjustment: 1 }
          - { MetricIntervalLowerBound: 10, MetricIntervalUpperBound: 100, ScalingAdjustment: 4 }
          - { MetricIntervalLowerBound: 100, ScalingAdjustment: 16 }

  WorkIsWaiting:
    Type: AWS::CloudWatch::Alarm
    Properties:
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{ Name: QueueName, Value: !GetAtt Queue.QueueName }]
      Statistic: Minimum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref MoreWorkers]

  # ECS cannot tell a busy worker from an idle one, so none is stopped until all work is done.
  NoWorkers:
    Type: AWS::ApplicationAutoScaling::ScalingPolicy
    Properties:
      PolicyName: none
      PolicyType: StepScaling
      ScalingTargetId: !Ref WorkerCount
      StepScalingPolicyConfiguration:
        AdjustmentType: ExactCapacity
        StepAdjustments:
          - { MetricIntervalUpperBound: 0, ScalingAdjustment: 0 }

  AllIsDone:
    Type: AWS::CloudWatch::Alarm
    Properties:
      Metrics:
        - Id: unfinished
          Expression: waiting + running
        - Id: waiting
          ReturnData: false
          MetricStat:
            Period: 60
            Stat: Maximum
            Metric:
              Namespace: AWS/SQS
              MetricName: ApproximateNumberOfMessagesVisible
              Dimensions: [{ Name: QueueName, Value: !GetAtt Queue.QueueName }]
        - Id: running
          ReturnData: false
          MetricStat:
            Period: 60
            Stat: Maximum
            Metric:
              Namespace: AWS/SQS
              MetricName: ApproximateNumberOfMessagesNotVisible
              Dimensions: [{ Name: QueueName, Value: !GetAtt Queue.QueueName }]
      EvaluationPeriods: 5
      ComparisonOperator: LessThanOrEqualToThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref NoWorkers]

Outputs:
  QueueUrl:
    Value: !Ref Queue
  DeadLetterQueueUrl:
    Value: !Ref DeadLetters
  LogGroup:
    Value: !Ref Logs
