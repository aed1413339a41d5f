# Runs the Java job in examples/fraud-detector. First copy its jar onto a claim named "fraud",
# or give an https or s3 URI, or build it into an image that starts FROM Millrace's.
apiVersion: millrace.dev/v1alpha1
kind: StreamingJob
metadata:
  name: fraud-detector
spec:
  java:
    jar: /data/fraud-detector.jar
    mainClass: com.example.fraud.FraudJob
    args: ["1000000000", "/data/alerts"]
  storage:
    claimName: fraud
